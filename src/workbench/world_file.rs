//! One saved world in the save folder. It is the same file, under the same lock, as for the commands.

use std::path::{Path, PathBuf};

use axum::http::StatusCode;
use sha2::{Digest, Sha256};

use super::reply::{Rejection, Reply};
use super::view;
use super::workbench::Workbench;
use crate::diagnostic::Result;
use crate::engine::world::World;
use crate::terminal::console::Failure;
use crate::terminal::save_file::{LockedFile, save_new};
use crate::terminal::settings;

const LONGEST_NAME: usize = 64;

pub struct WorldFile<'a> {
    pub workbench: &'a Workbench,
    name: String,
    path: PathBuf,
}

/// A name that is safe as a file's.
pub fn check_name(name: &str) -> Reply<()> {
    let is_allowed = |character: char| character.is_alphanumeric() || " -_".contains(character);
    if name.chars().all(is_allowed)
        && (1..=LONGEST_NAME).contains(&name.chars().count())
        && name.len() < 200
    {
        return Ok(());
    }
    let message = format!(
        "a name has 1 to {LONGEST_NAME} letters, digits, spaces, `-` and `_`, and `{name}` does not"
    );
    Err(Rejection::new(StatusCode::BAD_REQUEST, message))
}

/// Fails if a link leads the path, or the part of it that exists, out of the folder.
pub fn require_inside(folder: &Path, path: &Path) -> Reply<()> {
    let existing = path
        .ancestors()
        .take_while(|part| *part != folder)
        .find(|part| part.symlink_metadata().is_ok());
    let is_inside = |part: &Path| {
        Some(
            part.canonicalize()
                .ok()?
                .starts_with(folder.join(".").canonicalize().ok()?),
        )
    };
    match existing.is_none_or(|part| is_inside(part) == Some(true)) {
        true => Ok(()),
        false => Err(Rejection::new(
            StatusCode::FORBIDDEN,
            format!("a link leads `{}` out of its folder", path.display()),
        )),
    }
}

fn version_of(contents: &[u8]) -> String {
    Sha256::digest(contents)[..8]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

impl<'a> WorldFile<'a> {
    pub fn named(workbench: &'a Workbench, name: &str) -> Reply<Self> {
        check_name(name)?;
        let path = workbench.saves.join(format!("{name}.json"));
        require_inside(&workbench.saves, &path).map(|()| Self {
            workbench,
            name: name.to_owned(),
            path,
        })
    }

    /// The locked file, its world and its version.
    pub fn open(&self) -> Reply<(LockedFile, World, String)> {
        if !self.path.is_file() {
            return Err(Rejection::new(
                StatusCode::NOT_FOUND,
                format!("there is no world `{}`", self.name),
            ));
        }
        let project = self.workbench.project()?;
        let (file, contents) = LockedFile::open(&project, &self.path)?;
        Ok((
            file,
            World::load(&project, &format!("{}.json", self.name), &contents)?,
            version_of(&contents),
        ))
    }

    /// Opens it only as the sender has seen it.
    pub fn open_version(&self, seen: &str) -> Reply<(LockedFile, World)> {
        match self.open()? {
            (file, world, version) if version == seen => Ok((file, world)),
            _ => Err(Rejection::new(
                StatusCode::CONFLICT,
                format!(
                    "`{}` has been changed elsewhere, so nothing was done",
                    self.name
                ),
            )),
        }
    }

    pub fn show(&self, element: Option<&str>) -> Reply {
        let (_, mut world, version) = self.open()?;
        element
            .map(|id| world.element_named(id))
            .transpose()
            .map_err(|finding| Rejection {
                status: StatusCode::NOT_FOUND,
                error: finding.into(),
            })?;
        Ok(view::of_world(&mut world, &self.name, &version, element))
    }

    /// Changes the world and saves it. Without a version it is a new one. `change` gives the id of the element to show.
    pub fn change(
        &self,
        seen: Option<&str>,
        change: impl FnOnce(&mut World) -> Result<Option<String>>,
    ) -> Reply {
        let exists = || {
            Rejection::new(
                StatusCode::CONFLICT,
                format!("there already is a world `{}`", self.name),
            )
        };
        let (file, mut world) = match seen {
            Some(seen) => self
                .open_version(seen)
                .map(|(file, world)| (Some(file), world))?,
            None if self.path.exists() => return Err(exists()),
            None => (
                None,
                World::new(&self.workbench.project()?, settings::seed(None)),
            ),
        };
        let shown = change(&mut world)?;
        let saves = &self.workbench.saves;
        let contents = match file {
            Some(file) => file.replace(&mut world)?,
            None => {
                std::fs::create_dir_all(saves)
                    .map_err(|error| Failure::io("create", saves, error))?;
                save_new(&mut world, &self.path).map_err(|failure| {
                    if self.path.exists() {
                        exists()
                    } else {
                        failure.into()
                    }
                })?
            }
        };
        Ok(view::of_world(
            &mut world,
            &self.name,
            &version_of(contents.as_bytes()),
            shown.as_deref(),
        ))
    }
}
