//! All that is stored about one element.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::build::Build;
use super::shape::{FieldKind, Shape};
use crate::diagnostic::Diagnostic;
use crate::engine::framework::{Filter, PoolRolls};
use crate::value::{Element, Value, Values};

/// Where an element comes from. `element.all` lists elements in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A preset, which all worlds share and none can change.
    Content,
    /// Added to the world from outside.
    Added,
    /// Made by an action, so the journal holds it.
    Created,
    /// A row, which lives in a row list of its owner.
    Row,
}

/// An effect that no list entry carries.
#[derive(Clone, Debug)]
pub struct DirectEffect {
    pub slot: usize,
    pub amount: i64,
    pub label: String,
    pub bonus_type: Option<String>,
    pub only_for: Option<Arc<OnlyFor>>,
}

/// The conditions that an effect has on the context of a roll.
#[derive(Debug)]
pub struct OnlyFor {
    pub written: Values,
    pub filter: Filter,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub element: Element,
    /// What messages call it: a preset's name, else its `name` input, else its id.
    pub name: Arc<str>,
    /// Its framework's position in the project.
    pub framework: usize,
    pub origin: Origin,
    pub shape: Arc<Shape>,
    pub inputs: Arc<Values>,
    pub rolls: PoolRolls,
    /// By slot: the last write, else what the constructor returned, else the input.
    pub stored: Vec<Value>,
    /// By slot: the starting values that writes hide.
    pub overwritten: BTreeMap<usize, Value>,
    pub effects: Vec<DirectEffect>,
    /// By key: the values that a game master has put in place of derived ones.
    pub pins: Values,
    pub build: Arc<Build>,
    pub deleted: bool,
}

impl Record {
    pub fn field(&self, key: &str) -> Result<(usize, FieldKind), Diagnostic> {
        let found = self
            .shape
            .fields
            .get_full(key)
            .map(|(slot, _, kind)| (slot, *kind));
        found.ok_or_else(|| self.shape.unknown_field(self.element.framework(), key))
    }

    pub fn key(&self, slot: usize) -> &str {
        self.shape.fields.get_index(slot).map_or("", |(key, _)| key)
    }

    pub fn stored(&self, slot: usize) -> &Value {
        self.stored.get(slot).unwrap_or(&Value::Null)
    }

    /// The stored value of a field; nothing for an unknown key.
    pub fn value(&self, key: &str) -> &Value {
        self.shape
            .fields
            .get_index_of(key)
            .map_or(&Value::Null, |slot| self.stored(slot))
    }

    /// Slots past the last stored value take no room, and derived fields come last.
    pub fn stored_mut(&mut self, slot: usize) -> &mut Value {
        if slot >= self.stored.len() {
            self.stored.resize(slot + 1, Value::Null);
        }
        &mut self.stored[slot]
    }

    /// The value that the inputs and the constructor give a slot.
    pub fn initial(&self, slot: usize) -> &Value {
        self.overwritten
            .get(&slot)
            .unwrap_or_else(|| self.stored(slot))
    }

    /// The value that a slot is pinned at. A pin on what is no longer derived does nothing.
    pub fn pin(&self, slot: usize) -> Option<&Value> {
        if self.pins.is_empty() {
            return None;
        }
        let (key, kind) = self.shape.fields.get_index(slot)?;
        self.pins.get(key).filter(|_| kind.can_be_pinned())
    }

    /// The positions of an entry in a list, or of the effects with a label on a modifier.
    pub fn positions_of<'a>(
        &'a self,
        slot: usize,
        subject: &'a Value,
    ) -> impl Iterator<Item = usize> + 'a {
        let entries = self.stored(slot).items().iter().enumerate();
        let entries = entries
            .filter(move |(_, entry)| *entry == subject)
            .map(|(position, _)| position);
        let is_it = move |effect: &DirectEffect| {
            effect.slot == slot && subject.as_text() == Some(&effect.label)
        };
        let effects = self.effects.iter().enumerate();
        entries.chain(
            effects
                .filter(move |(_, effect)| is_it(effect))
                .map(|(position, _)| position),
        )
    }

    /// Changes the entries of the list in a slot.
    pub fn change_list(&mut self, slot: usize, change: impl FnOnce(&mut Vec<Value>)) {
        if let Value::List(entries) = self.stored_mut(slot) {
            change(Arc::make_mut(entries));
        }
    }

    /// The slot of a key that the constructor returned, added to the shape if it is new.
    pub fn slot_for(&mut self, key: &str) -> (usize, FieldKind) {
        match self.shape.fields.get_full(key) {
            Some((slot, _, kind)) => (slot, *kind),
            None => {
                let fields = &mut Arc::make_mut(&mut self.shape).fields;
                (
                    fields.insert_full(key.to_owned(), FieldKind::Stored).0,
                    FieldKind::Stored,
                )
            }
        }
    }
}
