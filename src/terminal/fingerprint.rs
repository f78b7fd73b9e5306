//! Noticing that files have changed. Asking the disk again works on every file system, and with every editor's way of saving.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::qvs::SETTINGS_FILE;
use crate::source::{FileKind, is_passed_over};

/// A number that changes whenever one of the files that it was taken from does.
pub type Fingerprint = u64;

/// Of all that `check` and `test` read.
pub fn of_project(root: &Path) -> Fingerprint {
    let folders = FileKind::ALL.map(|kind| root.join(kind.folder()));
    of(
        folders
            .into_iter()
            .chain([root.join("..").join(SETTINGS_FILE)]),
        usize::MAX,
    )
}

/// Of the files down to a depth.
pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>, depth: usize) -> Fingerprint {
    let is_read = |entry: &DirEntry| {
        entry.depth() == 0 || !is_passed_over(&entry.file_name().to_string_lossy())
    };
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let entries = WalkDir::new(path)
            .follow_links(true)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter();
        for entry in entries
            .filter_entry(is_read)
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            (
                entry.path(),
                entry
                    .metadata()
                    .ok()
                    .map(|file| (file.len(), file.modified().ok())),
            )
                .hash(&mut hasher);
        }
    }
    hasher.finish()
}
