//! Saved worlds on the disk: locked while in use, and replaced in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::console::{Console, Failure};
use super::disk::read_past;
use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::value::Element;
use crate::world::World;

/// A saved world, whose file no other command can use until this is dropped.
pub struct SaveFile {
    pub world: World,
    /// Past any link, so that a save replaces the file and not the link.
    path: PathBuf,
    lock: Handle,
}

impl SaveFile {
    pub fn open(project: &Project, path: &Path, console: &mut Console) -> Result<Self, Failure> {
        let read = || {
            let real_path = path.canonicalize()?;
            let lock = lock(&real_path)?;
            Ok((read_past(lock.as_file(), project.rules().limits.save_bytes)?, real_path, lock))
        };
        let (bytes, real_path, lock) = read().map_err(|error: io::Error| Failure::io("read", path, error))?;
        let world = World::load(project, &path.display().to_string(), bytes)?;
        console.report(&world.warnings());
        Ok(Self { world, path: real_path, lock })
    }

    /// The element with this id, or else the first.
    pub fn element(&self, id: Option<&str>) -> Result<Element, Diagnostic> {
        let mut elements = self.world.elements();
        let found = elements.find(|element| id.is_none_or(|id| element.id() == id));
        found.cloned().ok_or_else(|| match id {
            Some(id) => Diagnostic::error("reference.element", format!("the world has no element `{id}`"))
                .suggest(id, self.world.elements().map(Element::id)),
            None => Diagnostic::error("reference.element", "the world has no element"),
        })
    }

    pub fn save(&self) -> Result<(), Failure> {
        let text = self.world.save()?;
        let replace = || {
            let permissions = self.lock.as_file().metadata()?.permissions();
            if permissions.readonly() {
                return Err(io::Error::other("the file is read-only"));
            }
            let file = written_beside(&self.path, text.as_bytes())?;
            file.as_file().set_permissions(permissions)?;
            Ok(file.persist(&self.path)?)
        };
        replace().map(drop).map_err(|error| Failure::io("write", &self.path, error))
    }
}

/// Saves a world under a name that no file has yet.
pub fn save_new(world: &World, path: &Path) -> Result<(), Failure> {
    let text = world.save()?;
    let create = || Ok(written_beside(path, text.as_bytes())?.persist_noclobber(path)?);
    create().map(drop).map_err(|error: io::Error| Failure::io("create", path, error))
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

/// A hidden file in the same folder, safely on the disk, that can be renamed to `path`.
pub fn written_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made like any other file, since a temporary one would be readable by its owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}
