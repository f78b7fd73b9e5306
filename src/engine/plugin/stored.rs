//! An element's stored values, as a plugin sees them without running any rule.

use std::fmt;

use crate::engine::runtime::{self, PluginData};
use crate::engine::state::{Record, Store};
use crate::value::{Element, Value};

/// An element's inputs, what its constructor gave it, and what has been written over them. Derived
/// fields are not among them.
#[derive(Clone, Copy)]
pub struct Stored<'a>(pub(super) &'a Record);

/// What a transaction has made of an element.
pub struct Changed<'a>(pub(super) runtime::Changed<'a>);

impl<'a> Stored<'a> {
    pub(super) fn all(store: &'a Store, framework: &str) -> Vec<Self> {
        store.all(framework).into_iter().map(Self).collect()
    }

    /// The element.
    pub fn element(self) -> &'a Element {
        &self.0.element
    }

    /// What messages call it.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// A field's stored value; nothing if there is no such field.
    pub fn get(self, key: &str) -> &'a Value {
        self.0.value(key)
    }

    /// A field's stored integer; 0 if it holds anything else.
    pub fn integer(self, key: &str) -> i64 {
        self.get(key).as_integer().unwrap_or(0)
    }

    /// The fields that writes have given another value than they started with.
    pub fn written(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let record = self.0;
        let differing = record
            .overwritten
            .iter()
            .filter(|(slot, initial)| record.stored(**slot) != *initial);
        differing.map(|(&slot, _)| (record.key(slot), record.stored(slot)))
    }
}

impl<'a> Changed<'a> {
    /// The element as it is now.
    pub fn now(&self) -> Stored<'a> {
        Stored(self.0.record)
    }

    /// The fields that the transaction has stored values in, in the order of their names.
    pub fn keys(&self) -> Vec<&'a str> {
        let record = self.0.record;
        let mut keys: Vec<&str> = self.0.before.keys().map(|&slot| record.key(slot)).collect();
        keys.sort_unstable();
        keys
    }

    /// A field's stored value before the transaction. For a new element it is the starting value.
    pub fn before(&self, key: &str) -> &Value {
        let record = self.0.record;
        match record.shape.fields.get_index_of(key) {
            Some(slot) => self.0.before.get(&slot).unwrap_or(record.stored(slot)),
            None => &Value::Null,
        }
    }
}

/// A plugin's data as its own type.
#[expect(
    clippy::expect_used,
    reason = "a world's data at a plugin's index is made by that very plugin"
)]
pub(super) fn typed<D: 'static>(data: &PluginData) -> &D {
    data.downcast_ref().expect("the data has the plugin's type")
}

impl fmt::Debug for Stored<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stored").field(self.element()).finish()
    }
}

impl fmt::Debug for Changed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Changed")
            .field(self.now().element())
            .finish()
    }
}
