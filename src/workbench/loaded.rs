//! A project's folder as far as it could be read, loaded again whenever a file has changed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::mutex::lock;
use crate::view::SourceView;
use crate::workspace::fingerprint::Fingerprint;
use crate::workspace::{Failure, ProjectFolder, Workspace};
use crate::{Diagnostic, Error, Project, Sources, Suite};

const MOST_LANGUAGES: usize = 16;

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
    /// The project in each language that has been asked for.
    translated: Mutex<HashMap<String, Project>>,
}

impl Loaded {
    /// A language that it lacks, or whose file has an error, gives the original. `findings` has that error.
    pub fn project_in(&self, language: Option<&str>) -> Project {
        let project = self.suite.project();
        let Some(language) = language else {
            return project.clone();
        };
        let mut translated = lock(&self.translated);
        if translated.len() >= MOST_LANGUAGES {
            translated.clear();
        }
        let translate = || {
            project
                .in_language(language)
                .unwrap_or_else(|_| project.clone())
        };
        translated
            .entry(language.to_owned())
            .or_insert_with(translate)
            .clone()
    }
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
                    translated: Mutex::default(),
                }
            }
            Err(failure) => {
                let findings = failure.into_diagnostics();
                Loaded {
                    suite: suite_of(Sources::new()),
                    obstacle: Some(Error::invalid(findings.clone())),
                    findings,
                    files: Vec::new(),
                    translated: Mutex::default(),
                }
            }
        }
    }

    fn files(&self, suite: &Suite) -> Vec<SourceView> {
        let project = suite.project();
        let mut files = project.source_views();
        if let Some((path, text)) = self.folder.as_host().settings_source() {
            files.push(SourceView {
                layer: None,
                path: path.to_owned(),
                text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            });
        }
        files
    }
}
