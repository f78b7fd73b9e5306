//! Finding a project on the disk and reading it into memory.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use walkdir::{DirEntry, WalkDir};

use super::console::{Console, Failure};
use super::{memory, render};
use crate::diagnostic::{Diagnostic, Error, SourceFile};
use crate::engine::project::{Loader, Project};
use crate::limits::Limits;
use crate::qvs;
use crate::source::{FileKind, Sources, is_passed_over};

/// The library's limits, and the two that only a program can keep.
pub fn limits() -> Limits {
    // An unoptimised build needs longer for the same operations.
    let seconds = if cfg!(debug_assertions) { 20 } else { 5 };
    Limits {
        time: Some(Duration::from_secs(seconds)),
        memory_gauge: Some(memory::held_by_this_thread),
        ..Limits::default()
    }
}

/// Set once, from the command line, for every project that the process loads.
pub static ONLY_INTERPRETS: AtomicBool = AtomicBool::new(false);

pub fn loader() -> Loader {
    Loader::new()
        .primitives(qvs::PRIMITIVES)
        .limits(limits())
        .interpret(ONLY_INTERPRETS.load(Ordering::Relaxed))
        .on_print(|text| _ = writeln!(io::stderr(), "{}", render::plain(text)))
}

/// The folder that was given, else the nearest project upward from here or from `near`.
pub fn find_root(given: Option<&Path>, near: Option<&Path>) -> Result<PathBuf, Failure> {
    if let Some(root) = given {
        return std::fs::read_dir(root)
            .map(|_| root.to_owned())
            .map_err(|error| Failure::io("open the project", root, error));
    }
    let is_root = |folder: &&Path| {
        [FileKind::Framework, FileKind::Scenario]
            .iter()
            .any(|kind| folder.join(kind.folder()).is_dir())
    };
    let here =
        std::env::current_dir().map_err(|error| Failure::io("open", Path::new("."), error))?;
    let upward = here
        .ancestors()
        .position(|folder| is_root(&folder))
        .map(|levels| vec![".."; levels].iter().collect());
    let beside = || {
        Some(
            here.join(near?)
                .ancestors()
                .skip(1)
                .find(is_root)?
                .to_owned(),
        )
    };
    upward.or_else(beside).ok_or_else(|| {
        let finding =
            Diagnostic::error("project.missing", "no folder from here upward has `frameworks/` or `scenarios/`");
        Failure::CouldNotRun(
            finding.hint("give the folder with `--project DIR`, or start a project with `rulekeeper init DIR`").into(),
        )
    })
}

/// A project's files, over the built-in QVS rules if it is a host's. `root` may be empty, for the working directory.
pub fn read_project(root: &Path, console: &mut Console) -> Result<Sources, Failure> {
    let mut outside = Vec::new();
    let sources = read_sources(root, console, &mut outside)?;
    if !outside.is_empty() {
        return Err(Error::invalid(outside).into());
    }
    Ok(if is_in_a_game(root) || qvs::uses_qvs(&sources) {
        qvs::over_built_in(&sources)
    } else {
        sources
    })
}

/// Whether a project is a game's `qvs` folder.
pub fn is_in_a_game(root: &Path) -> bool {
    root.join(".")
        .canonicalize()
        .is_ok_and(|real| real.ends_with("qvs"))
}

/// Reads a project's folders. Links that lead out of it are passed over, with a finding in `outside`.
pub fn read_sources(
    root: &Path,
    console: &mut Console,
    outside: &mut Vec<Diagnostic>,
) -> Result<Sources, Failure> {
    let is_here = root.as_os_str().is_empty() || root == Path::new(".");
    console.project_prefix = if is_here {
        String::new()
    } else {
        root.join("").display().to_string()
    };
    let real_root = root
        .join(".")
        .canonicalize()
        .map_err(|error| Failure::io("open the project", root, error))?;
    let mut folders = FileKind::ALL.map(FileKind::folder).to_vec();
    folders.dedup();
    let mut sources = if is_in_a_game(root) {
        names_outside(root, &folders)
    } else {
        Sources::new()
    };
    for folder in folders
        .into_iter()
        .map(|folder| root.join(folder))
        .filter(|folder| folder.is_dir())
    {
        let mut entries = WalkDir::new(&folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error)
                    if error.loop_ancestor().is_some() || error.path().is_some_and(is_ignored) =>
                {
                    continue;
                }
                Err(error) => return Err(Failure::io("read", &folder, error)),
            };
            let path = entry
                .path()
                .strip_prefix(root)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .replace('\\', "/");

            let leaves = entry.path_is_symlink()
                && !entry
                    .path()
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(&real_root));
            if is_ignored(entry.path()) || leaves {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                let matters = leaves
                    && !is_ignored(entry.path())
                    && (entry.file_type().is_dir() || FileKind::of(&path).is_some());
                outside.extend(matters.then(|| {
                    Diagnostic::error("file.outside", "this link leaves the project")
                        .at(SourceFile::new(&path, "").place(0..0))
                }));
            } else if entry.file_type().is_file() {
                let most = FileKind::of(&path).map_or(0, |kind| kind.size_limit(&limits()));
                let bytes = File::open(entry.path()).and_then(|file| read_past(file, most));
                sources.insert(
                    path,
                    bytes.map_err(|error| Failure::io("read", entry.path(), error))?,
                );
            }
        }
    }
    Ok(sources)
}

/// The files beside a project's folders, unread, so that a misplaced script can be pointed out.
fn names_outside(root: &Path, folders: &[&str]) -> Sources {
    let is_outside = |entry: &DirEntry| {
        !is_ignored(entry.path())
            && (entry.depth() > 1 || folders.iter().all(|folder| entry.file_name() != *folder))
    };
    let entries = WalkDir::new(root.join("."))
        .min_depth(1)
        .max_depth(4)
        .into_iter()
        .filter_entry(is_outside)
        .flatten();
    let name = |entry: DirEntry| {
        Some(
            entry
                .path()
                .strip_prefix(root.join("."))
                .ok()?
                .to_string_lossy()
                .replace('\\', "/"),
        )
    };
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(name)
        .map(|path| (path, ""))
        .collect()
}

fn is_ignored(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| is_passed_over(&name.to_string_lossy()))
}

/// Reads at most one byte more than `limit`, which is enough to tell that the file is too large.
pub fn read_past(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The project for a command that works on a saved world. Its warnings are left to `check`.
pub fn load_project(
    given: Option<&Path>,
    near: &Path,
    console: &mut Console,
) -> Result<Project, Failure> {
    let sources = read_project(&find_root(given, Some(near))?, console)?;
    let only_errors = |error: Error| {
        Error::invalid(
            error
                .into_diagnostics()
                .into_iter()
                .filter(Diagnostic::is_error)
                .collect(),
        )
    };
    Ok(loader().load(&sources).map_err(only_errors)?)
}
