//! A game on the real disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::phost::Stage;
use super::program::overlay::{Rules, SET};
use super::report::Report;
use super::run::run;
use super::storage::disk::{Disk, Scratch};
use super::storage::state;
use crate::layers::with_layers_from;
use crate::source::{FileKind, MANIFEST, cannot, is_ignored, read_folder, read_past};
use crate::{Diagnostic, Limits, Loader, Result, Sources};

/// A PHost game with its rules. While it is open, no other run of QVS can use the game.
pub struct Game {
    pub(super) rules: Rules,
    pub(super) directory: Directory,
    /// PHost's root directory, which may have the ship list and the map.
    pub(super) root: Directory,
}

impl Game {
    /// Waits for any other run on the game, and loads the host's `qvs` folder over the built-in
    /// rules. A broken file there is left out. `loader` must have the [`Qvs`](super::Qvs) plugin.
    pub fn open(loader: Loader, gamedir: &Path, rootdir: &Path) -> Result<Self> {
        let directory = Directory::open(gamedir)?.locked();
        let root = Directory::open(rootdir)?;
        let project = gamedir.join("qvs");
        let (overlay, unread) = if project.is_dir() {
            read_overlay(&project, &Sources::new(), &Limits::default())?
        } else {
            Default::default()
        };
        let mut rules = Rules::load(loader, overlay.without_layer(SET))?;
        rules.findings.extend(unread);
        Ok(Self {
            rules,
            directory,
            root,
        })
    }

    /// Plays the turn, and writes all its files or none. An error means that the turn did not run;
    /// scripts that failed on the way are in the report.
    pub fn run(&mut self) -> Result<Report> {
        run(&mut self.rules, &mut self.directory, &self.root, None)
    }

    /// The same without writing anything.
    pub fn dry_run(&mut self) -> Result<Report> {
        run(
            &mut self.rules,
            &mut Scratch::over(&self.directory),
            &self.root,
            None,
        )
    }

    /// Calls only the hooks `at_stage`, once in a turn, and writes as [`run`](Self::run) does.
    pub fn run_stage(&mut self, stage: Stage) -> Result<Report> {
        run(
            &mut self.rules,
            &mut self.directory,
            &self.root,
            Some(stage),
        )
    }

    /// The same without writing anything.
    pub fn dry_run_stage(&mut self, stage: Stage) -> Result<Report> {
        run(
            &mut self.rules,
            &mut Scratch::over(&self.directory),
            &self.root,
            Some(stage),
        )
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Game").field(&self.directory.path).finish()
    }
}

pub struct Directory {
    path: PathBuf,
    /// Only some systems can open a directory, to lock and to sync it.
    handle: Option<File>,
}

impl Directory {
    pub fn open(path: &Path) -> Result<Self> {
        fs::read_dir(path).map_err(|error| cannot("open", path, error))?;
        Ok(Self {
            path: path.to_owned(),
            handle: File::open(path).ok(),
        })
    }

    /// Waits for any other run on this game, and keeps others waiting until this is dropped.
    fn locked(self) -> Self {
        // A network file system may have no locks, and that must not stop a turn.
        if let Some(handle) = &self.handle {
            _ = handle.lock();
        }
        self
    }
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl Disk for Directory {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.path.join(path);
        match unless_missing(fs::metadata(&path))? {
            Some(found) if found.is_file() => {
                read_past(File::open(path)?, Limits::default().save_bytes).map(Some)
            }
            Some(_) => Err(io::Error::other("it is not a file")),
            None => Ok(None),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let entries = unless_missing(fs::read_dir(self.path.join(folder)))?
            .into_iter()
            .flatten()
            .collect::<io::Result<Vec<_>>>()?;
        let files = entries.into_iter().filter(|entry| {
            entry
                .file_type()
                .is_ok_and(|kind| kind.is_file() || entry.path().is_file())
        });
        let mut names: Vec<String> = files
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort();
        Ok(names)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path.join(path);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = File::create(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        let (from, to) = (self.path.join(from), self.path.join(to));
        if let Ok(old) = fs::metadata(&to) {
            fs::set_permissions(&from, old.permissions())?;
        }
        fs::rename(from, to)
    }

    fn remove(&mut self, path: &str) -> io::Result<()> {
        fs::remove_file(self.path.join(path))
    }

    fn sync(&mut self) -> io::Result<()> {
        // Not every system can sync a directory.
        for folder in [self.path.join(state::FOLDER), self.path.clone()] {
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Whether a project is a game's `qvs` folder.
pub fn is_in_a_game(root: &Path) -> bool {
    root.join(".")
        .canonicalize()
        .is_ok_and(|real| real.ends_with("qvs"))
}

/// A project's files with the layers that it lists. It also gives a finding for each
/// link that leads out of it, and for layers that cannot be read, without which it then is.
/// `unsaved` files take the place of those on the disk.
pub fn read_overlay(
    root: &Path,
    unsaved: &Sources,
    limits: &Limits,
) -> Result<(Sources, Vec<Diagnostic>)> {
    let folder = read_folder(root, limits)?;
    let mut problems = folder.links_outside;
    let mut sources = folder.sources;
    sources.extend(unsaved.iter());
    match with_layers_from(root, &sources, limits) {
        Ok(stacked) => sources = stacked,
        Err(error) => {
            sources.remove(MANIFEST);
            problems.extend(error.into_diagnostics());
        }
    }
    if is_in_a_game(root) {
        add_files_beside(&root.join("."), &mut sources);
    }
    Ok((sources, problems))
}

/// Adds the files beside a project's folders, empty, so that a misplaced script can be pointed out.
fn add_files_beside(root: &Path, sources: &mut Sources) {
    let layers = sources
        .layers()
        .filter_map(|layer| Some(root.join(layer.folder()?)));
    let mut read: Vec<PathBuf> = layers.collect();
    read.extend(FileKind::ALL.map(|kind| root.join(kind.folder())));
    read.push(root.join(MANIFEST));
    let walk = WalkDir::new(root).min_depth(1).max_depth(4).into_iter();
    let beside = walk.filter_entry(|entry| {
        !is_ignored(entry.path()) && read.iter().all(|path| path != entry.path())
    });
    for entry in beside.flatten().filter(|entry| entry.file_type().is_file()) {
        if let Ok(path) = entry.path().strip_prefix(root) {
            sources.insert(path.to_string_lossy().replace('\\', "/"), "");
        }
    }
}
