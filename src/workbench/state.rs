//! What the server knows between requests. The files on the disk are always the truth.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::State;

use super::drafts::Drafts;
use crate::workspace::fingerprint::{self, Fingerprint};
use crate::workspace::{Failure, ProjectFolder, Workspace};
use crate::{Diagnostic, Error, Project, Sources, Suite, qvs};

/// Deep enough for a script in a game's `qvs` folder.
const GAME_DEPTH: usize = 6;

/// How a handler gets the workbench.
pub type Shared = State<Arc<Workbench>>;

pub struct Workbench {
    pub name: String,
    pub workspace: Workspace,
    pub folder: ProjectFolder,
    pub saves: PathBuf,
    pub game: Option<GamePaths>,
    loaded: Mutex<Option<(Fingerprint, Arc<Loaded>)>>,
    revision: Mutex<Revision>,
    drafts: Mutex<Drafts>,
}

pub struct GamePaths {
    pub gamedir: PathBuf,
    /// PHost's root directory.
    pub rootdir: PathBuf,
}

/// The project as far as it could be read.
pub struct Loaded {
    pub suite: Suite,
    /// As from `check`.
    pub findings: Vec<Diagnostic>,
    /// What keeps its rules from running.
    pub obstacle: Option<Error>,
}

#[derive(Default)]
struct Revision {
    number: u64,
    /// Of the project, the saves and the game.
    fingerprints: [Fingerprint; 3],
}

/// A request that failed while it held a lock has left nothing half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
            (Err(_), Some(game)) if workspace.project.is_none() => ProjectFolder {
                root: game.gamedir.join("qvs"),
            },
            (folder, _) => folder?,
        };
        let real = folder
            .root
            .join(".")
            .canonicalize()
            .unwrap_or_else(|_| folder.root.clone());
        Ok(Self {
            name: real
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            saves: saves.unwrap_or_else(|| folder.root.join("saves")),
            workspace,
            folder,
            game,
            loaded: Mutex::default(),
            revision: Mutex::default(),
            drafts: Mutex::default(),
        })
    }

    /// A number that rises whenever a file has changed.
    pub fn revision(&self) -> u64 {
        let mut revision = lock(&self.revision);
        let fingerprints = [
            self.folder.fingerprint(),
            fingerprint::of([&self.saves], 1),
            fingerprint::of(self.game.iter().map(|game| &game.gamedir), GAME_DEPTH),
        ];
        if revision.fingerprints != fingerprints {
            revision.fingerprints = fingerprints;
            revision.number += 1;
        }
        revision.number
    }

    /// It is loaded again whenever a file has changed.
    pub fn loaded(&self) -> Arc<Loaded> {
        let mut cached = lock(&self.loaded);
        let now = self.folder.fingerprint();
        cached.take_if(|(then, _)| *then != now);
        let (_, loaded) = cached.get_or_insert_with(|| (now, Arc::new(self.load())));
        loaded.clone()
    }

    fn load(&self) -> Loaded {
        let suite_of = |sources| Suite::load(&self.workspace.loader().analyse(&sources));
        match self.read() {
            Ok(sources) => {
                let suite = suite_of(sources);
                Loaded {
                    findings: self
                        .folder
                        .check(&suite)
                        .unwrap_or_else(Failure::into_diagnostics),
                    obstacle: suite.project().require_runnable().err(),
                    suite,
                }
            }
            Err(failure) => {
                let findings = failure.into_diagnostics();
                Loaded {
                    suite: suite_of(Sources::new()),
                    obstacle: Some(Error::invalid(findings.clone())),
                    findings,
                }
            }
        }
    }

    fn read(&self) -> Result<Sources, Failure> {
        if self.game.is_some() && !self.folder.root.join(".").exists() {
            return Ok(qvs::over_built_in(&Sources::new()));
        }
        self.folder.read()
    }

    /// The project, if its rules can run.
    pub fn project(&self) -> crate::Result<Project> {
        let loaded = self.loaded();
        match &loaded.obstacle {
            Some(error) => Err(error.clone()),
            None => Ok(loaded.suite.project().clone()),
        }
    }

    pub fn drafts(&self) -> MutexGuard<'_, Drafts> {
        lock(&self.drafts)
    }
}
