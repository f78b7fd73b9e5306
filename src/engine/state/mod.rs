//! Elements, writes and the journal, as plain data. Nothing here runs a rule.

mod build;
mod journal;
pub mod patch;
mod record;
mod shape;
mod store;
mod write;

pub use build::{Build, Carrier, EarlierBuild, Held, Holdings, NOW, SharedSteps, Slot, numbered};
pub use journal::{Entry, Request, append};
pub use record::{DirectEffect, Origin, Record};
pub use shape::{FieldKind, Shape};
pub use store::{Store, Table};
pub use write::{Change, Write};
