//! Saved worlds on the disk: locked while in use, and replaced in one step.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::TempPath;

use super::failure::Failure;
use super::files;
use super::lock::Lock;
use crate::source::read_past;
use crate::{Diagnostic, Project, World};

/// A file that no other command can use until this is dropped, or lets it go.
pub struct LockedFile {
    /// As messages call it.
    path: PathBuf,
    /// Past any link, so that a save replaces the file and not the link.
    real_path: PathBuf,
    most_bytes: usize,
    /// Of the contents that were read.
    digest: Vec<u8>,
    lock: Option<Lock>,
}

impl LockedFile {
    /// Gives its contents too.
    pub fn open(project: &Project, path: &Path) -> Result<(Self, Vec<u8>), Failure> {
        let failed = |error| Failure::io("read", path, error);
        let real_path = path.canonicalize().map_err(failed)?;
        let most_bytes = project.limits().save_bytes;
        let (lock, bytes) = lock_and_read(&real_path, most_bytes).map_err(failed)?;
        let file = Self {
            path: path.to_owned(),
            real_path,
            most_bytes,
            digest: Sha256::digest(&bytes).to_vec(),
            lock: Some(lock),
        };
        Ok((file, bytes))
    }

    /// For a command that only reads, or that will wait for a person. It can still replace the file,
    /// unless that has been changed by then.
    pub fn let_go(&mut self) {
        self.lock = None;
    }

    /// Gives the new contents.
    pub fn replace(&self, world: &mut World) -> Result<String, Failure> {
        let text = world.save_with_values()?;
        self.replace_with(self.stage(&text)?)?;
        Ok(text)
    }

    /// Does all of a replacement that is likely to fail, and changes nothing yet.
    pub fn stage(&self, text: &str) -> Result<TempPath, Failure> {
        files::stage(&self.real_path, text.as_bytes()).map_err(|error| self.cannot_write(error))
    }

    pub fn replace_with(&self, staged: TempPath) -> Result<(), Failure> {
        let _lock = match self.lock {
            Some(_) => None,
            None => Some(self.lock_if_unchanged()?),
        };
        files::rename_over(staged, &self.real_path).map_err(|error| self.cannot_write(error))
    }

    fn lock_if_unchanged(&self) -> Result<Lock, Failure> {
        let (lock, bytes) = lock_and_read(&self.real_path, self.most_bytes)
            .map_err(|error| self.cannot_write(error))?;
        if Sha256::digest(bytes)[..] != self.digest[..] {
            let message = format!(
                "`{}` has been changed in the meantime, so this command leaves it alone",
                self.path.display()
            );
            return Err(Failure::could_not_run(
                Diagnostic::error("save.changed", message).hint("run the command again"),
            ));
        }
        Ok(lock)
    }

    fn cannot_write(&self, error: io::Error) -> Failure {
        Failure::io("write", &self.path, error)
    }
}

fn lock_and_read(path: &Path, most_bytes: usize) -> io::Result<(Lock, Vec<u8>)> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let lock = Lock::on(path)?;
    Ok((lock, read_past(File::open(path)?, most_bytes)?))
}

/// Saves a world under a name that no file has yet, and gives the contents.
pub fn save_new(world: &mut World, path: &Path) -> Result<String, Failure> {
    let text = world.save_with_values()?;
    files::create_in_folder(path, text.as_bytes())?;
    Ok(text)
}
