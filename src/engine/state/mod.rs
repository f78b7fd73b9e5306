//! Elements, writes and the journal, as plain data. Nothing here runs a rule.

mod build;
mod course;
mod ending;
mod fight;
mod journal;
pub mod patch;
mod play;
mod question;
mod record;
mod shape;
mod store;
mod timers;
mod write;
mod write_outline;
mod write_words;

pub use build::{Build, Carrier, EarlierBuild, Held, Holdings, NOW, SharedSteps, Slot, numbered};
pub use course::{Answer, Course, HandlerCall};
pub use ending::{AwaitedEvent, Ending};
pub use fight::{EarlierFight, Fight, Seat};
pub use journal::{Entry, Request, append};
pub use play::{Play, PlayFact, whole_world};
pub use question::{MissingFace, Question};
pub use record::{DirectEffect, OnlyFor, Origin, Record};
pub use shape::{FieldKind, FieldName, Shape};
pub use store::{Store, Table};
pub use timers::{Timer, TimerId};
pub use write::{Change, Write};
