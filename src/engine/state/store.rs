//! The elements of a world, after the project's content.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::record::{Origin, Record};
use super::shape::FieldName;
use crate::diagnostic::Diagnostic;
use crate::value::{Element, NameMap};

/// Records in the order they were added. A deleted one keeps its place and its id.
#[derive(Clone, Debug, Default)]
pub struct Table {
    records: Vec<Record>,
    /// By framework, then by id: the position in `records`.
    members: HashMap<String, NameMap<usize>>,
    /// For each record: the deleted one whose id it took.
    predecessors: Vec<Option<usize>>,
}

impl Table {
    fn find(&self, framework: &str, id: &str) -> Option<&Record> {
        self.records.get(*self.members.get(framework)?.get(id)?)
    }

    fn of<'a>(&'a self, framework: &str) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.members
            .get(framework)
            .into_iter()
            .flat_map(NameMap::values)
            .map(|&at| &self.records[at])
    }
}

/// An element's index counts through the content first, and then through the world's own.
#[derive(Clone, Debug, Default)]
pub struct Store {
    content: Arc<Table>,
    own: Table,
    /// By framework: how many deleted elements a compacted world has forgotten. Their ids stay used.
    pub forgotten: BTreeMap<String, usize>,
}

impl Store {
    pub fn new(content: Arc<Table>) -> Self {
        Self {
            content,
            ..Self::default()
        }
    }

    /// Turns the elements made so far into the content of later stores.
    pub fn into_content(self) -> Arc<Table> {
        Arc::new(self.own)
    }

    pub fn content_len(&self) -> usize {
        self.content.records.len()
    }

    /// The index that the next element gets.
    pub fn next_index(&self) -> usize {
        self.content_len() + self.own.records.len()
    }

    /// The record at an index that this store gave out.
    #[inline]
    pub fn record(&self, index: usize) -> &Record {
        match index.checked_sub(self.content_len()) {
            Some(own) => &self.own.records[own],
            None => &self.content.records[index],
        }
    }

    /// `None` for content, which never changes.
    pub fn record_mut(&mut self, index: usize) -> Option<&mut Record> {
        let own = index.checked_sub(self.content_len())?;
        self.own.records.get_mut(own)
    }

    /// The record that a handle names, also if another store made the handle.
    #[inline]
    pub fn resolve(&self, element: &Element) -> Option<&Record> {
        let at_its_index =
            (element.index() < self.next_index()).then(|| self.record(element.index()));
        at_its_index
            .filter(|record| record.element == *element)
            .or_else(|| self.find(element.framework(), element.id()))
    }

    /// The record of an element that has not been deleted.
    pub fn living(&self, element: &Element) -> Result<&Record, Diagnostic> {
        let gone = |how| {
            Diagnostic::error(
                "reference.element",
                format!("the {} `{}` {how}", element.framework(), element.id()),
            )
        };
        match self.resolve(element) {
            Some(record) if record.deleted => Err(gone("has been deleted")),
            Some(record) => Ok(record),
            None => Err(gone("does not exist")),
        }
    }

    /// A living element's record and the slot of a stored field, if both are known without a look-up.
    #[inline(always)]
    pub fn known_field(&self, element: &Element, name: &FieldName) -> Option<(&Record, usize)> {
        let record = self
            .own
            .records
            .get(element.index().wrapping_sub(self.content_len()))?;
        let slot = name.known_slot(record.framework)?;
        (record.element.is_same_handle(element) && !record.deleted).then_some((record, slot))
    }

    /// The element at an index, unless it has been deleted.
    pub fn living_at(&self, index: usize) -> Option<&Element> {
        let record = self.record(index);
        (!record.deleted).then_some(&record.element)
    }

    /// The record of a living element that is not content.
    pub fn changeable(&self, element: &Element) -> Result<&Record, Diagnostic> {
        let record = self.living(element)?;
        if record.origin == Origin::Content {
            let message = format!("`{}` is a preset, which never changes", element.id());
            let finding = Diagnostic::error("field.content", message);
            return Err(finding.hint("`element.create` makes an element that can"));
        }
        Ok(record)
    }

    /// The element with this id, deleted or not.
    pub fn find(&self, framework: &str, id: &str) -> Option<&Record> {
        self.own
            .find(framework, id)
            .or_else(|| self.content.find(framework, id))
    }

    /// The living elements of a framework, in an order that a replay repeats.
    pub fn all(&self, framework: &str) -> Vec<&Record> {
        let records = self.content.of(framework).chain(self.own.of(framework));
        let mut living: Vec<&Record> = records.filter(|record| !record.deleted).collect();
        living.sort_by_key(|record| record.origin);
        living
    }

    /// The world's own records, deleted ones included.
    pub fn own(&self) -> &[Record] {
        &self.own.records
    }

    /// The world's living elements, rows aside: those added, then those that actions made.
    pub fn elements(&self) -> impl Iterator<Item = &Record> {
        let of = |origin| {
            self.own()
                .iter()
                .filter(move |record| record.origin == origin && !record.deleted)
        };
        of(Origin::Added).chain(of(Origin::Created))
    }

    /// How many different ids the world's own elements of a framework have had.
    pub fn ids_used(&self, framework: &str) -> usize {
        let forgotten = self.forgotten.get(framework).copied().unwrap_or(0);
        self.own.members.get(framework).map_or(0, NameMap::len) + forgotten
    }

    /// An id such as `keeper-2` that no element of the framework has had.
    pub fn unused_id(&self, framework: &str, stem: &str) -> String {
        let first = self.ids_used(framework) + 1;
        let mut ids = (first..).map(|number| format!("{stem}-{number}"));
        ids.find(|id| self.find(framework, id).is_none())
            .unwrap_or_default()
    }

    pub fn push(&mut self, record: Record) {
        let members = self
            .own
            .members
            .entry(record.element.framework().to_owned())
            .or_default();
        let predecessor = members.insert(record.element.id().to_owned(), self.own.records.len());
        self.own.predecessors.push(predecessor);
        self.own.records.push(record);
    }

    pub fn pop(&mut self) -> Option<Record> {
        let record = self.own.records.pop()?;
        let members = self.own.members.get_mut(record.element.framework())?;
        if let Some(predecessor) = self.own.predecessors.pop()? {
            members.insert(record.element.id().to_owned(), predecessor);
        } else {
            members.pop();
        }
        Some(record)
    }
}
