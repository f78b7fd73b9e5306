//! Making a world again from what it recorded. No action is run again.

use super::elements::{Mark, World};
use crate::diagnostic::{Diagnostic, Result};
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

    pub(super) fn take_back_last_entry(&mut self) -> Result<Entry> {
        let (Some(entry), Some(mark)) = (self.journal.pop(), self.marks.pop()) else {
            return Err(Diagnostic::error("journal.empty", "there is nothing to undo").into());
        };
        self.patches.clear();
        self.project
            .runtime()
            .writer(&mut self.state)
            .undo_to(mark.start);
        Ok(entry)
    }

    pub(in crate::engine) fn replay_birth(&mut self, birth: Birth) -> Result<Element> {
        let element = self.write_for_good(|writer| {
            writer.create(birth.clone(), Origin::Added, Author::Journal)
        })?;
        self.births.push(birth);
        Ok(element)
    }

    pub(super) fn replay(&mut self, entry: Entry) -> Result<()> {
        let start = self.project.runtime().writer(&mut self.state).savepoint();
        if let Request::Edit { inputs } = &entry.request {
            self.write_for_good(|writer| writer.edit(&entry.element, inputs, Author::Journal))?;
        }
        for write in &entry.writes {
            self.write_for_good(|writer| writer.apply(write, Author::Journal))?;
        }
        self.append(entry, Mark { start, sites: None }, Vec::new());
        Ok(())
    }

    /// Nothing is taken back after a failure, since a world that cannot be replayed is dropped.
    fn write_for_good<T>(&mut self, work: impl FnOnce(&mut Writer<'_>) -> Result<T>) -> Result<T> {
        let mut writer = self.project.runtime().writer(&mut self.state);
        let start = writer.savepoint();
        let result = work(&mut writer);
        writer.release(start);
        result
    }
}
