//! Derived values, and who read what. A change drops exactly the values that depended on it.

use std::collections::HashMap;
use std::sync::Arc;

use crate::state::Holdings;
use crate::value::Value;

/// One field of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub element: usize,
    pub slot: usize,
}

/// Something that a derived value can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dependency {
    Value(Field),
    /// The stored value under a derived field.
    Stored(Field),
    /// The inputs of an element's pool.
    Pool {
        element: usize,
        pool: usize,
    },
    /// What messages call an element.
    Name(usize),
    /// Which elements of a framework exist.
    Members(usize),
    /// An element's build, and its lists that have effects.
    Holdings(usize),
    /// A row of a catalogue. It never changes, and only explanations ask for it.
    CatalogueRow {
        catalogue: usize,
        row: usize,
    },
}

/// One evaluation of a field. It is out of date once the field has another stamp.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Evaluation {
    pub field: Field,
    stamp: u64,
}

#[derive(Clone, Default)]
pub enum State {
    #[default]
    Unknown,
    Evaluating,
    Known(Value),
}

#[derive(Clone, Default)]
struct Node {
    state: State,
    stamp: u64,
    readers: Vec<Evaluation>,
}

#[derive(Clone, Default)]
pub struct Cache {
    /// A world reads little of the content, so that is kept sparse.
    content: HashMap<usize, Vec<Node>>,
    content_len: usize,
    own: Vec<Vec<Node>>,
    other_readers: HashMap<Dependency, Vec<Evaluation>>,
    /// By element.
    pub holdings: HashMap<usize, Arc<Holdings>>,
    evaluations: u64,
}

impl Cache {
    pub fn new(content_len: usize) -> Self {
        Self { content_len, ..Self::default() }
    }

    pub fn state(&self, field: Field) -> &State {
        self.node(field).map_or(&State::Unknown, |node| &node.state)
    }

    pub fn begin(&mut self, field: Field) -> Evaluation {
        self.evaluations += 1;
        let stamp = self.evaluations;
        let node = self.node_mut(field);
        (node.state, node.stamp) = (State::Evaluating, stamp);
        Evaluation { field, stamp }
    }

    /// Ends an evaluation. A failure is not remembered, since it may be a limit's.
    pub fn finish(&mut self, field: Field, value: Option<Value>) {
        self.node_mut(field).state = value.map_or(State::Unknown, State::Known);
    }

    pub fn depend(&mut self, reader: Evaluation, on: Dependency) {
        let readers = self.readers(on);
        if readers.last() == Some(&reader) {
            return;
        }
        if readers.len() < readers.capacity() {
            return readers.push(reader);
        }
        // Out-of-date readers stay until the list would have to grow.
        let mut readers = std::mem::take(readers);
        readers.retain(|reader| self.is_current(*reader));
        readers.reserve(readers.len());
        readers.push(reader);
        *self.readers(on) = readers;
    }

    pub fn invalidate(&mut self, changed: Dependency) {
        if let Dependency::Holdings(element) = changed {
            self.holdings.remove(&element);
        }
        let mut pending = match changed {
            Dependency::Value(field) => self.forget(field),
            other => self.other_readers.remove(&other).unwrap_or_default(),
        };
        while let Some(reader) = pending.pop() {
            if self.is_current(reader) {
                pending.extend(self.forget(reader.field));
            }
        }
    }

    /// Drops a value, and gives those that read it.
    fn forget(&mut self, field: Field) -> Vec<Evaluation> {
        if self.node(field).is_some() { std::mem::take(self.node_mut(field)).readers } else { Vec::new() }
    }

    fn is_current(&self, evaluation: Evaluation) -> bool {
        self.node(evaluation.field).is_some_and(|node| node.stamp == evaluation.stamp)
    }

    fn readers(&mut self, of: Dependency) -> &mut Vec<Evaluation> {
        match of {
            Dependency::Value(field) => &mut self.node_mut(field).readers,
            other => self.other_readers.entry(other).or_default(),
        }
    }

    fn node(&self, field: Field) -> Option<&Node> {
        let nodes = match field.element.checked_sub(self.content_len) {
            Some(own) => self.own.get(own),
            None => self.content.get(&field.element),
        };
        nodes?.get(field.slot)
    }

    fn node_mut(&mut self, field: Field) -> &mut Node {
        let nodes = match field.element.checked_sub(self.content_len) {
            Some(own) => grown_to(&mut self.own, own),
            None => self.content.entry(field.element).or_default(),
        };
        grown_to(nodes, field.slot)
    }
}

fn grown_to<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index >= items.len() {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}
