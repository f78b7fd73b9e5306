//! `rulekeeper.json`, and gathering the layers that it leads to.

#[cfg(feature = "folder")]
mod disk;
mod gather;
mod manifest;

#[cfg(feature = "qvs")]
pub use disk::with_layers_from;
#[cfg(feature = "cli")]
pub use disk::{true_address, used_folders};
pub use manifest::Manifest;
