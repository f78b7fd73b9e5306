//! What the command line says about every project that it loads.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::Failure;
use super::folder::ProjectFolder;
use super::memory;
use super::plain::plain;
use crate::qvs::{Game, Qvs};
use crate::{Limits, Loader};

#[derive(Clone)]
pub struct Workspace {
    /// The project's folder, if one was given.
    pub project: Option<PathBuf>,
    /// The language that players read, if one was given.
    pub language: Option<String>,
    pub only_interprets: bool,
}

impl Workspace {
    /// The same with the folder that a command was given, which goes before `--project`.
    pub fn in_folder(&self, dir: Option<&Path>) -> Self {
        Self {
            project: dir.map(Path::to_owned).or_else(|| self.project.clone()),
            ..self.clone()
        }
    }

    pub fn loader(&self) -> Loader {
        Loader::new()
            .plugin(Qvs)
            .limits(limits())
            .interpret(self.only_interprets)
            .on_print(|text| _ = writeln!(io::stderr(), "{}", plain(text)))
    }

    /// The folder that was given, else the nearest project from the working directory upward.
    pub fn folder(&self) -> Result<ProjectFolder, Failure> {
        ProjectFolder::find(self.project.as_deref(), None)
    }

    /// The same, and failing both, the project that a file lies in.
    pub fn folder_for(&self, file: &Path) -> Result<ProjectFolder, Failure> {
        ProjectFolder::find(self.project.as_deref(), Some(file))
    }

    pub fn open_game(&self, gamedir: &Path, rootdir: &Path) -> Result<Game, Failure> {
        Game::open(self.loader(), gamedir, rootdir).map_err(Failure::of_reading)
    }
}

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
