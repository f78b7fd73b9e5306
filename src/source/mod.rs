//! A project's files in memory, read as people save them.

mod encoding;
mod path;
mod sources;
mod spreadsheet;

pub use encoding::{check_size, decode, encode_like};
pub use sources::{FileKind, Sources, is_passed_over};
pub use spreadsheet::{Cell, Spreadsheet};
