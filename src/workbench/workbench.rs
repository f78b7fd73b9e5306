//! What the server knows between requests. The files on the disk are always the truth.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::drafts::Drafts;
use super::reply::{Rejection, Reply};
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::project::Project;
use crate::engine::scenario::Suite;
use crate::source::Sources;
use crate::terminal::arguments::{Format, Serve};
use crate::terminal::check;
use crate::terminal::console::{Console, Failure};
use crate::terminal::disk::{find_root, loader, read_project};
use crate::terminal::fingerprint::{self, Fingerprint};
use crate::terminal::game_directory::GameDirectory;

pub struct Workbench {
    pub name: String,
    pub root: PathBuf,
    pub saves: PathBuf,
    /// The game's directory, and PHost's root directory.
    pub game: Option<(PathBuf, PathBuf)>,
    loaded: Mutex<Option<(Fingerprint, Arc<Loaded>)>>,
    revision: Mutex<([Fingerprint; 3], u64)>,
    drafts: Mutex<Drafts>,
}

/// The project as far as it could be read.
pub struct Loaded {
    pub project: Project,
    pub suite: Suite,
    /// As from `check`.
    pub findings: Vec<Diagnostic>,
    /// Those that keep its rules from running.
    pub errors: Vec<Diagnostic>,
}

/// A request that failed while it held a lock has left nothing half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workbench {
    pub fn open(serve: &Serve, project: Option<&Path>) -> Result<Self, Failure> {
        let given = serve.dir.as_deref().or(project);
        serve.game.as_deref().map(GameDirectory::open).transpose()?;
        // A host's project is the game's `qvs` folder, even before he has made it.
        let root = match (&serve.game, given) {
            (Some(game), None) => find_root(None, None).unwrap_or_else(|_| game.join("qvs")),
            _ => find_root(given, None)?,
        };
        let real = root
            .join(".")
            .canonicalize()
            .unwrap_or_else(|_| root.clone());
        Ok(Self {
            name: real
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            saves: serve.saves.clone().unwrap_or_else(|| root.join("saves")),
            root,
            game: serve.game.clone().map(|game| (game, serve.rootdir.clone())),
            loaded: Mutex::default(),
            revision: Mutex::default(),
            drafts: Mutex::default(),
        })
    }

    pub fn revision(&self) -> u64 {
        let (seen, revision) = &mut *lock(&self.revision);
        let game = fingerprint::of(self.game.iter().map(|(game, _)| game), 6);
        let now = [
            fingerprint::of_project(&self.root),
            fingerprint::of([&self.saves], 1),
            game,
        ];
        *revision += u64::from(std::mem::replace(seen, now) != now);
        *revision
    }

    /// It is loaded again whenever a file has changed.
    pub fn loaded(&self) -> Arc<Loaded> {
        let mut loaded = lock(&self.loaded);
        let now = fingerprint::of_project(&self.root);
        loaded.take_if(|(then, _)| *then != now);
        loaded
            .get_or_insert_with(|| (now, Arc::new(self.load())))
            .1
            .clone()
    }

    fn load(&self) -> Loaded {
        let findings_of = |failure: Failure| Rejection::from(failure).error.into_diagnostics();
        let sources = match self.game.is_some() && !self.root.join(".").exists() {
            true => Ok(crate::qvs::over_built_in(&Sources::new())),
            false => read_project(&self.root, &mut Console::new(Format::Json)).map_err(findings_of),
        };
        let project = loader().analyse(sources.as_ref().unwrap_or(&Sources::new()));
        let suite = Suite::load(&project);
        let (findings, errors) = match sources {
            Err(unreadable) => (unreadable.clone(), unreadable),
            Ok(_) => (
                check::findings(&self.root, &project, &suite).unwrap_or_else(findings_of),
                project
                    .warnings()
                    .iter()
                    .filter(|finding| finding.is_error())
                    .cloned()
                    .collect(),
            ),
        };
        Loaded {
            project,
            suite,
            findings,
            errors,
        }
    }

    /// The project, if its rules can run.
    pub fn project(&self) -> Reply<Project> {
        let loaded = self.loaded();
        if loaded.errors.is_empty() {
            Ok(loaded.project.clone())
        } else {
            Err(Error::invalid(loaded.errors.clone()).into())
        }
    }

    pub fn drafts(&self) -> MutexGuard<'_, Drafts> {
        lock(&self.drafts)
    }
}
