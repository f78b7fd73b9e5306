//! A project's folder as far as it could be read, loaded again whenever a file has changed.

use std::sync::{Arc, Mutex};

use super::mutex::lock;
use crate::view::SourceView;
use crate::workspace::fingerprint::Fingerprint;
use crate::workspace::{Failure, ProjectFolder, Workspace};
use crate::{Diagnostic, Error, Sources, Suite};

pub struct WatchedProject {
    pub folder: ProjectFolder,
    cached: Mutex<Option<(Fingerprint, Arc<Loaded>)>>,
}

pub struct Loaded {
    pub suite: Suite,
    /// As from `check`.
    pub findings: Vec<Diagnostic>,
    /// What keeps its rules from running.
    pub obstacle: Option<Error>,
    /// The files that can be shown: its own, and the settings of a game around it.
    pub files: Vec<SourceView>,
}

impl WatchedProject {
    pub fn new(folder: ProjectFolder) -> Self {
        Self {
            folder,
            cached: Mutex::default(),
        }
    }

    pub fn loaded(&self, workspace: &Workspace) -> Arc<Loaded> {
        let mut cached = lock(&self.cached);
        let now = self.folder.fingerprint();
        cached.take_if(|(then, _)| *then != now);
        let (_, loaded) = cached.get_or_insert_with(|| (now, Arc::new(self.load(workspace))));
        loaded.clone()
    }

    fn load(&self, workspace: &Workspace) -> Loaded {
        let suite_of = |sources| Suite::load(&workspace.loader().analyse(&sources));
        match self.folder.read() {
            Ok(sources) => {
                let suite = suite_of(sources);
                Loaded {
                    findings: self
                        .folder
                        .check(&suite)
                        .unwrap_or_else(Failure::into_diagnostics),
                    obstacle: suite.project().require_runnable().err(),
                    files: self.files(&suite),
                    suite,
                }
            }
            Err(failure) => {
                let findings = failure.into_diagnostics();
                Loaded {
                    suite: suite_of(Sources::new()),
                    obstacle: Some(Error::invalid(findings.clone())),
                    findings,
                    files: Vec::new(),
                }
            }
        }
    }

    fn files(&self, suite: &Suite) -> Vec<SourceView> {
        let project = suite.project();
        let mut files = Vec::new();
        for (path, _) in project.sources().iter() {
            files.extend(project.source(path).ok());
        }
        if let Some((path, text)) = self.folder.as_host().settings_source() {
            files.push(SourceView {
                path: path.to_owned(),
                text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            });
        }
        files
    }
}
