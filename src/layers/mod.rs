//! `rulekeeper.json`, and gathering the layers that it leads to.

#[cfg(feature = "folder")]
mod disk;
mod gather;
mod manifest;

#[cfg(feature = "cli")]
pub use disk::used_folders;
#[cfg(feature = "qvs")]
pub use disk::with_layers_from;
pub use manifest::Manifest;
