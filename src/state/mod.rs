//! Elements, writes and the journal, as plain data. Nothing here runs a rule.

mod journal;
mod record;
mod shape;
mod store;

pub use journal::{Change, Entry, Request, Write};
pub use record::{Effect, Origin, Record};
pub use shape::{FieldKind, Shape};
pub use store::{Store, Table};
