//! A project's files in memory, read as people save them.

mod encoding;
#[cfg(feature = "folder")]
mod folder;
mod numbers;
mod path;
#[cfg(feature = "shipped")]
mod shipped;
mod sources;
mod spreadsheet;

pub use encoding::{check_size, decode, encode_like};
#[cfg(feature = "qvs")]
pub use folder::{cannot, is_ignored, read_folder, read_past};

pub use numbers::{DecimalMark, Reading};
pub use sources::{FileKind, Sources};
pub use spreadsheet::{Cell, Spreadsheet};
