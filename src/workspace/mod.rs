//! What the front ends share: projects and saved worlds on the real disk, and the
//! limits that only a whole program can keep.

mod failure;
pub mod files;
pub mod fingerprint;
mod folder;
mod lock;
mod locked_file;
mod memory;
mod options;
mod plain;
mod seed;

pub use failure::Failure;
pub use folder::{ProjectFolder, has_rules};
pub use locked_file::{LockedFile, save_new};
pub use memory::CountingAllocator;
pub use options::{Workspace, limits};
pub use plain::plain;
pub use seed::random_seed;
