//! A project's files in memory, read as people save them.

mod encoding;
#[cfg(feature = "folder")]
mod folder;
mod kind;
mod numbers;
mod path;
#[cfg(feature = "shipped")]
mod shipped;
mod sources;
mod spreadsheet;
mod stack;

pub use encoding::{check_size, decode, encode_like};
#[cfg(feature = "cli")]
pub use folder::read_manifest;
#[cfg(feature = "folder")]
pub use folder::{cannot, read_folder};
#[cfg(feature = "qvs")]
pub use folder::{is_ignored, read_past};
pub use kind::{FileKind, MANIFEST};
pub use numbers::{DecimalMark, Reading};
pub use sources::Sources;
pub use spreadsheet::{Cell, Spreadsheet};
