//! A project's locale files: what there is to translate, reading and checking them, and keeping them
//! up to date.

mod check;
mod choose;
mod file;
mod originals;
mod update;

#[cfg(feature = "schema")]
pub use file::EntryKeys;
pub use update::LocaleUpdate;
