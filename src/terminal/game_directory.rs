//! A game's directory on the real disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::console::{Console, Failure};
use super::disk::{limits, loader, read_past, read_sources};
use crate::qvs::{Disk, Rules};
use crate::source::Sources;

pub struct GameDirectory {
    path: PathBuf,
    /// Only some systems can open a directory, to lock and to sync it.
    handle: Option<File>,
}

impl GameDirectory {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        fs::read_dir(path).map_err(|error| Failure::io("open", path, error))?;
        Ok(Self {
            path: path.to_owned(),
            handle: File::open(path).ok(),
        })
    }

    /// Waits for any other run on this game, and keeps others waiting until this is dropped.
    pub fn locked(self) -> Self {
        // A network file system may have no locks, and that must not stop a turn.
        _ = self.handle.as_ref().map(File::lock);
        self
    }
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| {
        if error.kind() == ErrorKind::NotFound {
            Ok(None)
        } else {
            Err(error)
        }
    })
}

impl Disk for GameDirectory {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.path.join(path);
        match unless_missing(fs::metadata(&path))? {
            Some(found) if found.is_file() => {
                read_past(File::open(path)?, limits().save_bytes).map(Some)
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
        path.parent().map(fs::create_dir_all).transpose()?;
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
        for folder in [self.path.join(crate::qvs::STATE_FOLDER), self.path.clone()] {
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// A game's rules, its locked directory, and the root directory.
pub fn open_game(
    gamedir: &Path,
    rootdir: &Path,
    console: &mut Console,
) -> Result<(Rules, GameDirectory, GameDirectory), Failure> {
    let (game, root) = (
        GameDirectory::open(gamedir)?.locked(),
        GameDirectory::open(rootdir)?,
    );
    let (project, mut unreadable) = (gamedir.join("qvs"), Vec::new());
    let overlay = if project.is_dir() {
        read_sources(&project, console, &mut unreadable)?
    } else {
        Sources::new()
    };
    let mut rules = Rules::load(loader(), overlay)?;
    rules.findings.extend(unreadable);
    Ok((rules, game, root))
}
