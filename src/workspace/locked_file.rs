//! Saved worlds on the disk: locked while in use, and replaced in one step.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::failure::Failure;
use super::files;
use crate::source::read_past;
use crate::{Project, World};

/// A file that no other command can use until this is dropped.
pub struct LockedFile {
    /// Past any link, so that a save replaces the file and not the link.
    path: PathBuf,
    _lock: Handle,
}

impl LockedFile {
    /// Gives its contents too.
    pub fn open(project: &Project, path: &Path) -> Result<(Self, Vec<u8>), Failure> {
        Self::lock_and_read(path, project.limits().save_bytes)
            .map_err(|error| Failure::io("read", path, error))
    }

    fn lock_and_read(path: &Path, most_bytes: usize) -> io::Result<(Self, Vec<u8>)> {
        let path = path.canonicalize()?;
        let lock = lock(&path)?;
        let bytes = read_past(lock.as_file(), most_bytes)?;
        Ok((Self { path, _lock: lock }, bytes))
    }

    /// Gives the new contents.
    pub fn replace(&self, world: &mut World) -> Result<String, Failure> {
        let text = world.save_with_values()?;
        files::replace(&self.path, text.as_bytes())
            .map_err(|error| Failure::io("write", &self.path, error))?;
        Ok(text)
    }
}

/// Saves a world under a name that no file has yet, and gives the contents.
pub fn save_new(world: &mut World, path: &Path) -> Result<String, Failure> {
    let text = world.save_with_values()?;
    files::written_beside(path, text.as_bytes())
        .and_then(|file| Ok(file.persist_noclobber(path)?))
        .map_err(|error| Failure::io("create", path, error))?;
    Ok(text)
}

fn lock(path: &Path) -> io::Result<Handle> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    loop {
        let file = File::open(path)?;
        file.lock()?;
        // Whoever held the lock may have put a new file in this one's place.
        let locked = Handle::from_file(file)?;
        if locked == Handle::from_path(path)? {
            return Ok(locked);
        }
    }
}
