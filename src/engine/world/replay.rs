//! Making a world again from what it recorded. No action is run again.

use super::elements::{Mark, World};
use super::history::History;
use crate::diagnostic::Result;
use crate::engine::project::Project;
use crate::engine::runtime::{Author, Birth, Writer};
use crate::engine::state::{Entry, Origin, Request};
use crate::value::Element;

impl World {
    /// An empty world under some rules, with all of this one that no save holds.
    pub(super) fn successor(&self, project: &Project) -> Self {
        let mut world = Self::new(project, self.state.seed());
        world.next_element = self.next_element.clone();
        world.is_draft = self.is_draft;
        let old_plugins = self.project.0.extensions.iter();
        for (old, data) in old_plugins.zip(self.state.plugin_data()) {
            let mut plugins = project.0.extensions.iter();
            let same = plugins
                .position(|new| new.type_id == old.type_id && new.info.name == old.info.name);
            if let Some(index) = same {
                *world.state.plugin_data_mut(index) = data.clone();
            }
        }
        world
    }

    /// A draft of this world from before its first element.
    pub(in crate::engine) fn empty_draft(&self) -> Self {
        Self {
            is_draft: true,
            ..self.successor(&self.project)
        }
    }

    /// Fills an empty world. `after_each` gets each part's list and position in a file, and its result.
    pub(super) fn replay_history(
        &mut self,
        history: History,
        mut after_each: impl FnMut(&str, usize, Result<()>) -> Result<()>,
    ) -> Result<()> {
        let History {
            births,
            birth_positions,
            journal,
            start,
            undone,
            ..
        } = history;
        self.dice_position = start.dice_position;
        self.state.set_forgotten(start.forgotten);
        self.journal.reserve_exact(journal.len() - start.length);
        self.marks.reserve_exact(journal.len() - start.length);
        let mut births = births.into_iter().enumerate().peekable();
        let mut entries = journal.into_iter().peekable();
        loop {
            let length = self.length();
            let is_due = |index: usize| {
                birth_positions
                    .get(index)
                    .is_none_or(|position| *position <= length)
            };
            if let Some((index, birth)) =
                births.next_if(|(index, _)| is_due(*index) || entries.peek().is_none())
            {
                after_each("elements", index, self.replay_birth(birth).map(drop))?;
            } else if let Some(entry) = entries.next() {
                match length.checked_sub(start.length) {
                    Some(index) => after_each("journal", index, self.replay(entry))?,
                    None => after_each("start", length, self.replay_into_start(entry))?,
                }
            } else {
                self.undone = undone;
                return Ok(());
            }
        }
    }

    pub(in crate::engine) fn replay_birth(&mut self, birth: Birth) -> Result<Element> {
        let element = self.write_for_good(|writer| {
            writer.create(birth.clone(), Origin::Added, Author::Journal)
        })?;
        self.note_birth(birth);
        Ok(element)
    }

    pub(super) fn replay(&mut self, entry: Entry) -> Result<()> {
        let start = self.project.runtime().writer(&mut self.state).savepoint();
        if let Err(error) = self.apply_entry(&entry) {
            self.project
                .runtime()
                .writer(&mut self.state)
                .roll_back_to(start);
            return Err(error);
        }
        self.append(entry, Mark { start, sites: None }, Vec::new());
        Ok(())
    }

    /// The same for an entry of the starting point, which is never undone.
    fn replay_into_start(&mut self, entry: Entry) -> Result<()> {
        self.apply_entry(&entry)?;
        self.start.push(entry);
        Ok(())
    }

    fn apply_entry(&mut self, entry: &Entry) -> Result<()> {
        if let Request::Edit { inputs } = &entry.request {
            self.write_for_good(|writer| writer.edit(&entry.element, inputs, Author::Journal))?;
        }
        for write in &entry.writes {
            self.write_for_good(|writer| writer.apply(write, Author::Journal))?;
        }
        Ok(())
    }

    /// Each write has a budget of its own.
    fn write_for_good<T>(&mut self, work: impl FnOnce(&mut Writer<'_>) -> Result<T>) -> Result<T> {
        let mut writer = self.project.runtime().writer(&mut self.state);
        let start = writer.savepoint();
        let result = work(&mut writer);
        writer.release(start);
        result
    }
}
