//! Noticing that files have changed. Asking the disk again works on every file system, and with
//! every editor's way of saving.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::WalkDir;

use crate::source::is_ignored;

/// A number that changes whenever one of the files that it was taken from does.
pub type Fingerprint = u64;

/// Of the files down to a depth.
pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>, depth: usize) -> Fingerprint {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let walk = WalkDir::new(path)
            .follow_links(true)
            .max_depth(depth)
            .sort_by_file_name();
        let entries = walk
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.path()));
        for file in entries
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            file.path().hash(&mut hasher);
            if let Ok(metadata) = file.metadata() {
                (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}
