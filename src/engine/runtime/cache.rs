//! Derived values, and who read what. A change drops exactly the values that depended on it.

use std::sync::Arc;

use foldhash::HashMap;

use super::dependents::{Link, Lists};
use crate::engine::state::{Holdings, PlayFact};
use crate::value::Value;

/// One field of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// What the host has given the plugin with this index.
    PluginData(usize),
    /// Any key of that plugin's state.
    PluginState(usize),
    /// A part of the fight, or the clock.
    Play(PlayFact),
    /// A row of a catalogue. It never changes, and only explanations ask for it.
    CatalogueRow {
        catalogue: usize,
        row: usize,
    },
}

/// One evaluation of a field. It is out of date once the field has another stamp.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Evaluation {
    element: u32,
    slot: u32,
    stamp: u32,
}

impl Evaluation {
    pub fn field(self) -> Field {
        Field {
            element: self.element as usize,
            slot: self.slot as usize,
        }
    }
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
    stamp: u32,
    readers: Link,
}

impl Node {
    /// Dropping a state is a call, which one without a value can do without.
    #[inline(always)]
    fn set(&mut self, state: State) {
        match self.state {
            State::Known(_) => self.state = state,
            _ => std::mem::forget(std::mem::replace(&mut self.state, state)),
        }
    }
}

#[derive(Clone, Default)]
pub struct Cache {
    /// A world reads little of the content, so that is kept sparse.
    content: HashMap<usize, Vec<Node>>,
    content_len: usize,
    own: Vec<Vec<Node>>,
    other_readers: HashMap<Dependency, Link>,
    readers: Lists<Evaluation>,
    /// Whether a reader may have gone out of date since the last sweep.
    has_forgotten: bool,
    /// By element.
    pub holdings: HashMap<usize, Arc<Holdings>>,
    /// Outermost first.
    evaluating: Vec<Evaluation>,
    /// If it wraps round, a value is at worst dropped without need.
    last_stamp: u32,
    /// How many known values have been dropped. While it stands still, all that was read still holds.
    pub dropped: u64,
}

impl Cache {
    pub fn new(content_len: usize) -> Self {
        Self {
            content_len,
            ..Self::default()
        }
    }

    #[inline]
    pub fn state(&self, field: Field) -> &State {
        self.node(field).map_or(&State::Unknown, |node| &node.state)
    }

    #[inline]
    pub fn evaluating(&self) -> &[Evaluation] {
        &self.evaluating
    }

    /// Only a panic in an embedder's code leaves any.
    #[inline]
    pub fn abandon_evaluations(&mut self) {
        while !self.evaluating.is_empty() {
            self.finish(None);
        }
    }

    /// `slots` is the number of fields that the element has, which then get their room at once.
    #[inline(always)]
    pub fn begin(&mut self, field: Field, slots: usize) {
        self.last_stamp = self.last_stamp.checked_add(1).unwrap_or(1);
        let stamp = self.last_stamp;
        let node = self.node_mut(field, slots);
        node.set(State::Evaluating);
        node.stamp = stamp;
        self.evaluating.push(Evaluation {
            element: field.element as u32,
            slot: field.slot as u32,
            stamp,
        });
    }

    /// Ends the innermost evaluation. A failure is not remembered, since it may be a limit's.
    #[inline(always)]
    pub fn finish(&mut self, value: Option<Value>) {
        if let Some(evaluation) = self.evaluating.pop() {
            self.has_forgotten |= value.is_none();
            self.node_mut(evaluation.field(), 0)
                .set(value.map_or(State::Unknown, State::Known));
        }
    }

    /// Notes that the innermost evaluation, if there is one, depends on something.
    pub fn depend(&mut self, on: Dependency) {
        match (on, self.reader()) {
            (Dependency::Value(field), _) => {
                self.read(field);
            }
            // Content never changes.
            (Dependency::Stored(Field { element, .. }) | Dependency::Name(element), _)
                if element < self.content_len => {}
            (_, Some(reader)) => self
                .readers
                .prepend(self.other_readers.entry(on).or_default(), reader),
            (_, None) => {}
        }
    }

    /// A field's state, for a reader that then depends on it.
    #[inline(always)]
    pub fn read(&mut self, field: Field) -> &State {
        let (Some(reader), Some(own)) =
            (self.reader(), field.element.checked_sub(self.content_len))
        else {
            return self.state(field);
        };
        let node = grown_to(grown_to(&mut self.own, own, 0), field.slot, 0);
        self.readers.prepend(&mut node.readers, reader);
        &node.state
    }

    /// The same for the commonest case alone: an integer is known, and nothing has to grow.
    #[inline(always)]
    pub fn read_integer(&mut self, field: Field) -> Option<i64> {
        let node = self
            .own
            .get_mut(field.element.wrapping_sub(self.content_len))?
            .get_mut(field.slot)?;
        let State::Known(Value::Integer(integer)) = node.state else {
            return None;
        };
        self.readers
            .try_prepend(&mut node.readers, *self.evaluating.last()?)
            .then_some(integer)
    }

    /// The innermost evaluation, once there is room to note it.
    #[inline(always)]
    fn reader(&mut self) -> Option<Evaluation> {
        let reader = *self.evaluating.last()?;
        if self.readers.is_full() {
            self.make_room();
        }
        Some(reader)
    }

    /// Out-of-date readers stay until the lists would have to grow.
    #[cold]
    fn make_room(&mut self) {
        if std::mem::take(&mut self.has_forgotten) {
            let mut readers = std::mem::take(&mut self.readers);
            for element in 0..self.own.len() {
                for slot in 0..self.own[element].len() {
                    self.own[element][slot].readers = readers
                        .retain(self.own[element][slot].readers, |reader| {
                            self.is_current(reader)
                        });
                }
            }
            let mut others = std::mem::take(&mut self.other_readers);
            others.retain(|_, first| {
                *first = readers.retain(*first, |reader| self.is_current(reader));
                *first != Link::default()
            });
            (self.readers, self.other_readers) = (readers, others);
        }
        self.readers.grow_if_crowded();
    }

    /// Drops all that depends on something, however indirectly. It goes depth first, and keeps the
    /// rest of each list of readers waiting.
    pub fn invalidate(&mut self, changed: Dependency) {
        if let Dependency::Holdings(element) = changed {
            self.holdings.remove(&element);
        }
        let mut next = match changed {
            Dependency::Value(field) => self.forget(field),
            _ if self.other_readers.is_empty() => return,
            other => self.other_readers.remove(&other).unwrap_or_default(),
        };
        let mut waiting = Vec::new();
        loop {
            match self.readers.take_first(&mut next) {
                // Nobody notes who has read a preset's field, since nearly all of those never change.
                Some(reader)
                    if self.is_current(reader) && reader.field().element < self.content_len =>
                {
                    return self.forget_all();
                }
                Some(reader) if self.is_current(reader) => {
                    let rest = std::mem::replace(&mut next, self.forget(reader.field()));
                    if rest != Link::default() {
                        waiting.push(rest);
                    }
                }
                Some(_) => {}
                None => match waiting.pop() {
                    Some(rest) => next = rest,
                    None => return,
                },
            }
        }
    }

    fn forget_all(&mut self) {
        *self = Self {
            last_stamp: self.last_stamp,
            dropped: self.dropped + 1,
            ..Self::new(self.content_len)
        };
    }

    /// Drops a value, and gives those that read it.
    fn forget(&mut self, field: Field) -> Link {
        self.has_forgotten = true;
        if self.node(field).is_some() {
            let node = std::mem::take(self.node_mut(field, 0));
            self.dropped += u64::from(matches!(node.state, State::Known(_)));
            node.readers
        } else {
            Link::default()
        }
    }

    fn is_current(&self, evaluation: Evaluation) -> bool {
        self.node(evaluation.field())
            .is_some_and(|node| node.stamp == evaluation.stamp)
    }

    #[inline(always)]
    fn node(&self, field: Field) -> Option<&Node> {
        let nodes = match field.element.checked_sub(self.content_len) {
            Some(own) => self.own.get(own),
            None => self.content.get(&field.element),
        };
        nodes?.get(field.slot)
    }

    #[inline(always)]
    fn node_mut(&mut self, field: Field, slots: usize) -> &mut Node {
        let nodes = match field.element.checked_sub(self.content_len) {
            Some(own) => grown_to(&mut self.own, own, 0),
            None => self.content.entry(field.element).or_default(),
        };
        grown_to(nodes, field.slot, slots)
    }
}

/// If it has to grow, then to at least `length`.
#[inline(always)]
fn grown_to<T: Default>(items: &mut Vec<T>, index: usize, length: usize) -> &mut T {
    #[cold]
    fn grow<T: Default>(items: &mut Vec<T>, length: usize) {
        items.resize_with(length, T::default);
    }
    if index >= items.len() {
        grow(items, length.max(index + 1));
    }
    &mut items[index]
}
