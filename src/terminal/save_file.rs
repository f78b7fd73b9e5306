//! Saved worlds on the disk: locked while in use, and replaced in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::arguments::Saved;
use super::console::{Console, Ending, Failure, Status};
use super::disk::{load_project, read_past};
use super::render;
use crate::engine::project::Project;
use crate::engine::world::World;
use crate::value::Element;

/// A file that no other command can use until this is dropped.
pub struct LockedFile {
    /// Past any link, so that a save replaces the file and not the link.
    path: PathBuf,
    _lock: Handle,
}

impl LockedFile {
    /// Gives its contents too.
    pub fn open(project: &Project, path: &Path) -> Result<(Self, Vec<u8>), Failure> {
        let read = || {
            let path = path.canonicalize()?;
            let lock = lock(&path)?;
            let bytes = read_past(lock.as_file(), project.rules().limits.save_bytes)?;
            Ok((Self { path, _lock: lock }, bytes))
        };
        read().map_err(|error: io::Error| Failure::io("read", path, error))
    }

    /// Gives the new contents.
    pub fn replace(&self, world: &mut World) -> Result<String, Failure> {
        let text = world.save_with_sheets()?;
        replace_file(&self.path, text.as_bytes())
            .map_err(|error| Failure::io("write", &self.path, error))?;
        Ok(text)
    }
}

/// A saved world in its locked file.
pub struct SaveFile {
    pub world: World,
    file: LockedFile,
    /// The length of the journal when it was opened.
    opened_with: usize,
}

impl SaveFile {
    pub fn open(project: &Project, path: &Path, console: &mut Console) -> Result<Self, Failure> {
        let (file, bytes) = LockedFile::open(project, path)?;
        let world = World::load(project, &path.display().to_string(), bytes)?;
        console.report(&world.warnings());
        Ok(Self {
            opened_with: world.journal().len(),
            world,
            file,
        })
    }

    /// The project, the file and the element that a command names.
    pub fn open_element(
        saved: &Saved,
        project: Option<&Path>,
        console: &mut Console,
    ) -> Result<(Project, Self, Element), Failure> {
        let project = load_project(project, &saved.file, console)?;
        let file = Self::open(&project, &saved.file, console)?;
        let element = file.world.named_or_first(saved.element.as_deref())?;
        Ok((project, file, element))
    }

    pub fn save(&mut self) -> Result<(), Failure> {
        self.file.replace(&mut self.world).map(drop)
    }

    /// Takes back a request that wrote nothing, which would only be something to undo in vain.
    pub fn forget_if_idle(&mut self, console: &mut Console) -> Result<(), Failure> {
        if self
            .world
            .journal()
            .last()
            .is_some_and(|entry| entry.writes.is_empty())
        {
            self.world.undo()?;
            console.line("Nothing changes.");
        }
        Ok(())
    }

    /// Saves, if anything has happened, and prints what has.
    pub fn save_and_report(&mut self, console: &mut Console) -> Ending {
        if self.world.journal().len() > self.opened_with {
            self.save()?;
        }
        for entry in self.world.journal().iter().skip(self.opened_with) {
            console.data(entry);
            console.line(render::entry(entry));
        }
        Ok(Status::Fine)
    }
}

/// Saves a world under a name that no file has yet, and gives the contents.
pub fn save_new(world: &mut World, path: &Path) -> Result<String, Failure> {
    let text = world.save_with_sheets()?;
    let create = || Ok(written_beside(path, text.as_bytes())?.persist_noclobber(path)?);
    create().map_err(|error: io::Error| Failure::io("create", path, error))?;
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

/// Gives a file new contents in one step, and leaves its permissions.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let file = written_beside(path, contents)?;
    file.as_file().set_permissions(permissions)?;
    Ok(file.persist(path).map(drop)?)
}

/// A hidden file in the same folder, safely on the disk, that can be renamed to `path`.
pub fn written_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    // Made like any other file, since a temporary one would be readable by its owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}
