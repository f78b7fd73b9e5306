//! What the server knows between requests. The files on the disk are always the truth.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::State;

use super::drafts::Drafts;
use super::loaded::{Loaded, WatchedProject};
use super::mutex::lock;
use crate::Project;
use crate::workspace::fingerprint::{self, Fingerprint};
use crate::workspace::{Failure, ProjectFolder, Workspace};

/// Deep enough for a script in a game's `qvs` folder.
const GAME_DEPTH: usize = 6;

/// How a handler gets the workbench.
pub type Shared = State<Arc<Workbench>>;

pub struct Workbench {
    pub name: String,
    pub workspace: Workspace,
    pub saves: PathBuf,
    pub game: Option<GamePaths>,
    project: WatchedProject,
    /// The game's `qvs` folder, unless that is the project.
    game_rules: Option<WatchedProject>,
    revision: Mutex<Revision>,
    drafts: Mutex<Drafts>,
}

/// `None` is the language that the rules are written in.
#[derive(Clone)]
pub struct Language(pub Option<String>);

pub struct GamePaths {
    pub gamedir: PathBuf,
    /// PHost's root directory.
    pub rootdir: PathBuf,
}

#[derive(Default)]
struct Revision {
    number: u64,
    /// Of the project, the saves and the game.
    fingerprints: [Fingerprint; 3],
}

/// A folder's path past any link, if the folder exists.
fn real_path(folder: &Path) -> PathBuf {
    let real = folder.join(".").canonicalize();
    real.unwrap_or_else(|_| folder.to_owned())
}

impl Workbench {
    pub fn open(
        workspace: Workspace,
        saves: Option<PathBuf>,
        game: Option<GamePaths>,
    ) -> Result<Self, Failure> {
        if let Some(GamePaths { gamedir, .. }) = &game {
            gamedir
                .read_dir()
                .map_err(|error| Failure::io("open", gamedir, error))?;
        }
        let folder = match (workspace.folder(), &game) {
            // A host's project is the game's `qvs` folder, even before that has been made.
            (Err(_), Some(game)) if workspace.project.is_none() => {
                ProjectFolder::at(game.gamedir.join("qvs"))
            }
            (folder, _) => folder?,
        };
        let real = real_path(&folder.root);
        let game_rules = game.as_ref().map(|game| game.gamedir.join("qvs"));
        let game_rules = game_rules.filter(|root| real_path(root) != real);
        let saves = saves.unwrap_or_else(|| folder.root.join("saves"));
        Ok(Self {
            name: real
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            drafts: Mutex::new(Drafts::in_folder(&saves)),
            saves,
            workspace,
            game,
            project: WatchedProject::new(folder),
            game_rules: game_rules.map(|root| WatchedProject::new(ProjectFolder::at(root))),
            revision: Mutex::default(),
        })
    }

    /// A number that rises whenever a file has changed.
    pub fn revision(&self) -> u64 {
        let mut revision = lock(&self.revision);
        let fingerprints = [
            self.folder().fingerprint(),
            fingerprint::of([&self.saves], 1),
            fingerprint::of(self.game.iter().map(|game| &game.gamedir), GAME_DEPTH),
        ];
        if revision.fingerprints != fingerprints {
            revision.fingerprints = fingerprints;
            revision.number += 1;
        }
        revision.number
    }

    pub fn folder(&self) -> &ProjectFolder {
        &self.project.folder
    }

    pub fn loaded(&self) -> Arc<Loaded> {
        self.project.loaded(&self.workspace)
    }

    /// The project, and then the game's own rules if they are another project.
    pub fn all_loaded(&self) -> Vec<Arc<Loaded>> {
        let projects = std::iter::once(&self.project).chain(&self.game_rules);
        projects.map(|it| it.loaded(&self.workspace)).collect()
    }

    /// The project, if its rules can run.
    pub fn project(&self, language: &Language) -> crate::Result<Project> {
        let loaded = self.loaded();
        match &loaded.obstacle {
            Some(error) => Err(error.clone()),
            None => Ok(loaded.project_in(language.0.as_deref())),
        }
    }

    pub fn drafts(&self) -> MutexGuard<'_, Drafts> {
        lock(&self.drafts)
    }
}
