//! How a plugin vets a transaction.

use std::collections::BTreeMap;

use crate::diagnostic::Result;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::state::PluginData;
use crate::engine::state::{Record, Write};
use crate::value::Value;

/// A living element that a transaction has made, edited or stored values in.
#[derive(Clone)]
pub struct Changed<'a> {
    pub record: &'a Record,
    /// By slot: the stored values before the transaction, where they have been written.
    pub before: BTreeMap<usize, Value>,
}

pub trait Guard: Send + Sync {
    /// Judges a write that a script or a player asks for, before it is applied.
    fn permit(&self, data: &PluginData, write: &Write) -> Result<()>;

    /// Judges what a transaction has made of an element, before it is committed.
    fn verify(&self, reader: &mut Reader<'_>, changed: Changed<'_>) -> Result<()>;
}
