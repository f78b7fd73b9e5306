//! Reading a project's files from the disk.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::kind::{FileKind, MANIFEST, is_passed_over};
use super::sources::Sources;
use crate::diagnostic::{Diagnostic, Result, SourceFile};
use crate::limits::Limits;

#[derive(Default)]
pub struct Folder {
    pub sources: Sources,
    /// A finding for each link that was not followed, because it leads out of the project.
    pub links_outside: Vec<Diagnostic>,
}

/// `root` may be empty, for the working directory.
pub fn read_folder(root: &Path, limits: &Limits) -> Result<Folder, Diagnostic> {
    let real_root = root.join(".").canonicalize();
    let real_root = real_root.map_err(|error| cannot("open the project", root, error))?;
    let mut folder = Folder::default();
    let mut kinds = FileKind::ALL.to_vec();
    kinds.dedup_by_key(|kind| kind.folder());
    for kind in kinds {
        if root.join(kind.folder()).is_dir() {
            folder.read(root, &real_root, kind, limits)?;
        }
    }
    folder.sources.extend(read_manifest(root, limits)?.iter());
    Ok(folder)
}

/// Only a project's `rulekeeper.json`, if it has one.
pub fn read_manifest(root: &Path, limits: &Limits) -> Result<Sources, Diagnostic> {
    let path = root.join(MANIFEST);
    if !path.is_file() {
        return Ok(Sources::new());
    }
    let bytes = File::open(&path).and_then(|file| read_past(file, limits.json_bytes));
    let bytes = bytes.map_err(|error| cannot("read", &path, error))?;
    Ok(Sources::from_iter([(MANIFEST, bytes)]))
}

impl Folder {
    fn read(
        &mut self,
        root: &Path,
        real_root: &Path,
        of_folder: FileKind,
        limits: &Limits,
    ) -> Result<(), Diagnostic> {
        let name = of_folder.folder();
        // Other programs keep folders of some names too, so only our own files count there.
        let is_shared = of_folder.shares_its_folder();
        let walk = WalkDir::new(root.join(name)).follow_links(true);
        let mut entries = walk.sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) if error.path().is_some_and(is_ignored) => continue,
                Err(_) if is_shared => continue,
                Err(error) => return Err(cannot("read", &root.join(name), error)),
            };
            let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let path = relative.to_string_lossy().replace('\\', "/");
            let kind = FileKind::of(&path);
            let is_folder = entry.file_type().is_dir();
            // The translations of a set lie in a folder of its name.
            let is_set = is_folder && of_folder == FileKind::Locale && entry.depth() == 1;
            let is_foreign = is_shared && entry.depth() > 0 && kind.is_none() && !is_set;
            if is_foreign
                && of_folder == FileKind::Plugin
                && entry.file_type().is_file()
                && !entry.path_is_symlink()
                && path.contains(".json")
            {
                // Its start tells whether it is a signature file under a wrong name.
                let start = File::open(entry.path()).and_then(|file| read_past(file, 1024));
                self.sources.insert(&path, start.unwrap_or_default());
            }
            let is_ignored = is_ignored(entry.path()) || is_foreign;
            if is_ignored || leads_outside(&entry, real_root) {
                if is_folder {
                    entries.skip_current_dir();
                }
                let may_hold_rules = is_folder && !is_shared;
                if !is_ignored && (may_hold_rules || kind.is_some()) {
                    let finding = Diagnostic::error("file.outside", "this link leaves the project");
                    let place = SourceFile::new(&path, "").place(0..0);
                    self.links_outside.push(finding.at(place));
                }
            } else if entry.file_type().is_file() {
                let limit = kind.map_or(0, |kind| kind.size_limit(limits));
                let bytes = File::open(entry.path()).and_then(|file| read_past(file, limit));
                let bytes = bytes.map_err(|error| cannot("read", entry.path(), error))?;
                self.sources.insert(path, bytes);
            }
        }
        Ok(())
    }
}

fn leads_outside(entry: &DirEntry, real_root: &Path) -> bool {
    let is_inside = || {
        entry
            .path()
            .canonicalize()
            .is_ok_and(|real| real.starts_with(real_root))
    };
    entry.path_is_symlink() && !is_inside()
}

pub fn is_ignored(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| is_passed_over(&name.to_string_lossy()))
}

/// The finding for a file operation that failed, as in "cannot read `x`".
pub fn cannot(verb: &str, path: &Path, cause: impl Display) -> Diagnostic {
    let message = format!("cannot {verb} `{}`: {cause}", path.display());
    Diagnostic::error("file.io", message)
}

/// Reads at most one byte more than `limit`, which is enough to tell that the file is too large.
pub fn read_past(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
