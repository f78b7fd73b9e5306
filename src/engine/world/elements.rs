//! The world itself: its elements, and reading them.

use std::collections::BTreeMap;
use std::fmt;

use super::history::Undone;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{LayerVersions, PoolRolls};
use crate::engine::project::Project;
use crate::engine::runtime::{
    Answers, Birth, DiceSource, Field, Judge, Reader, Savepoint, Sites, State, Transaction,
    WorldState,
};
use crate::engine::state::{Change, Entry, FieldKind, Origin, Store};
use crate::random::{Purpose, Random};
use crate::value::{Element, Value};

/// Elements that live under one project's rules, and the journal of what has happened to them.
///
/// Every method that fails leaves the world as it was. Reading takes `&mut self`, because it
/// fills the cache of derived fields.
#[derive(Clone)]
pub struct World {
    pub(super) project: Project,
    pub(in crate::engine) state: WorldState,
    /// The elements that were added from outside, as they began.
    pub(in crate::engine) births: Vec<Birth>,
    /// For each of those: how many entries came before it, those of the starting point included.
    pub(super) birth_positions: Vec<usize>,
    /// The entries into which an earlier journal has been folded.
    pub(super) start: Vec<Entry>,
    pub(super) journal: Vec<Entry>,
    /// One for each entry.
    pub(super) marks: Vec<Mark>,
    /// Which of the seed's dice the next transaction gets.
    pub(super) dice_position: u64,
    pub(super) undone: Undone,
    /// What the last entry's writes become once another entry follows, by position.
    pub(super) patches: Vec<(usize, Change)>,
    pub(super) next_element: NextElement,
    /// The layers that it was saved with, and that the project lacks.
    pub(super) absent_layers: LayerVersions,
    /// What opening it had to say.
    pub(super) notes: Vec<Diagnostic>,
    /// Whether it is only for trying things, so that plugins do nothing outside it.
    pub(super) is_draft: bool,
    /// Whether it notes the line that made each write.
    pub(super) notes_sites: bool,
}

/// What a world keeps of an entry beside the journal.
#[derive(Clone)]
pub(super) struct Mark {
    /// It leads back to before the entry.
    pub start: Savepoint,
    pub sites: Option<Box<Sites>>,
}

/// What has been rolled for the element that is created next.
#[derive(Clone, Default)]
pub(super) struct NextElement {
    /// By framework.
    pub rolls: BTreeMap<String, PoolRolls>,
    /// How often a pool has been rolled.
    pub attempts: u64,
}

impl World {
    /// An empty world. The same project, seed and calls always give the same results.
    pub fn new(project: &Project, seed: u64) -> Self {
        Self {
            project: project.clone(),
            state: project.new_state(seed),
            births: Vec::new(),
            birth_positions: Vec::new(),
            start: Vec::new(),
            journal: Vec::new(),
            marks: Vec::new(),
            dice_position: 0,
            undone: Undone::default(),
            patches: Vec::new(),
            next_element: NextElement::default(),
            absent_layers: LayerVersions::new(),
            notes: Vec::new(),
            is_draft: false,
            notes_sites: false,
        }
    }

    /// A copy to try things on. Unlike in a clone, plugins do nothing outside it.
    #[must_use]
    pub fn draft(&self) -> Self {
        Self {
            is_draft: true,
            ..self.clone()
        }
    }

    /// A draft whose explanations point at the lines that made its writes.
    pub(in crate::engine) fn for_scenario(self) -> Self {
        Self {
            is_draft: true,
            notes_sites: true,
            ..self
        }
    }

    /// Where the scripts made the writes and said the lines of an entry, in a scenario's world.
    pub(in crate::engine) fn sites(&self, entry: usize) -> Option<&Sites> {
        self.marks.get(entry)?.sites.as_deref()
    }

    /// The rules that it lives under.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Its living elements, without rows and presets: those added, then those that actions made.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.store().elements().map(|record| &record.element)
    }

    /// One of those by its id alone, or without an id the first.
    pub fn element(&self, id: Option<&str>) -> Result<Element> {
        let mut elements = self.elements();
        if let Some(found) = elements.find(|element| id.is_none_or(|id| element.id() == id)) {
            return Ok(found.clone());
        }
        let finding = match id {
            None => Diagnostic::error("reference.element", "the world has no element"),
            Some(id) => {
                let message = format!("the world has no element `{id}`");
                Diagnostic::error("reference.element", message)
                    .suggest(id, self.elements().map(Element::id))
            }
        };
        Err(finding.into())
    }

    /// The living element or the preset with this id.
    pub fn find(&self, framework: &str, id: &str) -> Option<&Element> {
        let record = self.store().find(framework, id)?;
        (!record.deleted).then_some(&record.element)
    }

    /// The row with this id, among those of an owner.
    pub fn row(&mut self, owner: &Element, id: &str) -> Result<Element> {
        self.reader().row_named(owner, id)
    }

    /// What to call an element: a preset's name, else its field `name`, else its id.
    pub fn name(&mut self, element: &Element) -> String {
        let mut reader = self.reader();
        let name = match reader.store.changeable(element) {
            Ok(_) => reader.title_of(element),
            Err(_) => reader.name_of(element).map(|name| name.to_string()),
        };
        let name = name.unwrap_or_else(|_| element.id().to_owned());
        self.translated_name(element, &name)
            .map_or(name, str::to_owned)
    }

    /// What players have named keeps its name.
    fn translated_name(&self, element: &Element, name: &str) -> Option<&str> {
        let locale = self.project.locale()?;
        let record = self.store().resolve(element)?;
        let is_derived = matches!(record.shape.fields.get("name"), Some(FieldKind::Derived(_)));
        match record.origin {
            Origin::Content => {
                locale.label(&format!("{}.content.{}", element.framework(), element.id()))
            }
            Origin::Row if is_derived => locale.word(name),
            _ => None,
        }
    }

    /// Reads an input, a stored value, a ledger field, a modifier or a list.
    pub fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        if let Some(record) = self.store().resolve(element)
            && !record.deleted
            && let Some((slot, _, &kind)) = record.shape.fields.get_full(key)
        {
            let element = record.element.index();
            return self.get_field(Field { element, slot }, kind);
        }
        self.reader().read(element, key)
    }

    /// A value that is known needs no budget, and setting one up would take longer than the read.
    #[inline(always)]
    pub(super) fn get_field(&mut self, field: Field, kind: FieldKind) -> Result<Value> {
        if kind.is_stored() {
            return Ok(self
                .store()
                .record(field.element)
                .stored(field.slot)
                .clone());
        }
        match self.state.cache().state(field) {
            State::Known(value) => Ok(value.clone()),
            _ => self.reader().read_field(field, kind),
        }
    }

    /// One text of one of the project's templates, as a script's `text.render` gives it.
    /// Placeholders take their values from `values`, and else from the element's fields. In a
    /// project with a language, it is a text of the translated template.
    pub fn render(
        &mut self,
        path: &str,
        element: Option<&Element>,
        values: &BTreeMap<String, Value>,
        seed: u64,
    ) -> Result<String> {
        let mut random = Random::new(seed, Purpose::Text, 0);
        let project = self.project.clone();
        let path = project.translated_template(path).unwrap_or(path);
        self.reader().render(path, element, values, &mut random)
    }

    /// Every action and edit so far, oldest first.
    pub fn journal(&self) -> &[Entry] {
        &self.journal
    }

    /// What its clock shows, in the game's own unit.
    pub fn time(&self) -> i64 {
        self.state.play().time
    }

    /// Whether its journal begins at a starting point, into which earlier entries have been folded.
    pub fn is_compacted(&self) -> bool {
        !self.start.is_empty()
    }

    /// The number of its entries, with those of the starting point.
    pub(super) fn length(&self) -> usize {
        self.start.len() + self.journal.len()
    }

    #[inline(always)]
    pub(in crate::engine) fn store(&self) -> &Store {
        self.state.store()
    }

    #[inline(always)]
    pub(in crate::engine) fn reader(&mut self) -> Reader<'_> {
        self.project.runtime().reader(&mut self.state)
    }

    pub(in crate::engine) fn judge(&mut self) -> Judge<'_> {
        self.project.runtime().judge(&mut self.state)
    }

    /// A transaction that is only for trying things, and never committed.
    pub(super) fn trial(&mut self) -> Transaction<'_> {
        let runtime = self.project.runtime();
        let mut trial = runtime.transaction(&mut self.state, DiceSource::default());
        trial.set_answers(Answers::defaults());
        trial
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("elements", &self.elements().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
