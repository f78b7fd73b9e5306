//! Loading, checking and testing a project with the editor's texts in place of the saved ones.

use std::path::{Path, PathBuf};

use super::documents::{Documents, real_path};
use crate::workspace::{Failure, ProjectFolder, Workspace};
use crate::{Diagnostic, Outcome, Project, RunOptions, Suite};

/// A project as it is at one moment, which another thread can work on.
pub struct Snapshot {
    folder: ProjectFolder,
    /// Some of these may be a layer's.
    other_texts: Vec<(PathBuf, String)>,
}

pub struct Checked {
    /// `None` if its files could not be read.
    pub project: Option<Project>,
    pub findings: Vec<Diagnostic>,
}

impl Snapshot {
    pub fn of(root: &Path, documents: &Documents) -> Self {
        let mut folder = ProjectFolder::at(root);
        let settings = real_path(&folder.as_host().settings_path());
        let mut other_texts = Vec::new();
        for (file, document) in documents {
            match ProjectFolder::holding(file) {
                _ if *file == settings => folder.unsaved_settings = Some(document.text.clone()),
                Some((holder, path)) if holder.root == root => {
                    folder.unsaved.insert(path, &document.text)
                }
                _ => other_texts.push((file.clone(), document.text.clone())),
            }
        }
        Self {
            folder,
            other_texts,
        }
    }

    pub fn load(&self, workspace: &Workspace) -> Result<Project, Failure> {
        let mut sources = self.folder.read()?;
        let layers = sources.layers().filter_map(|layer| {
            let folder = real_path(&self.folder.root.join(layer.folder()?));
            Some((layer.name().to_owned(), folder))
        });
        for (layer, folder) in layers.collect::<Vec<_>>() {
            for (file, text) in &self.other_texts {
                if let Ok(path) = file.strip_prefix(&folder) {
                    sources.edit_layer(&layer, &path.to_string_lossy().replace('\\', "/"), text);
                }
            }
        }
        // What a script prints would only fill the editor's log, at every keystroke.
        Ok(workspace.loader().on_print(|_| {}).analyse(&sources))
    }

    pub fn check(&self, workspace: &Workspace) -> Checked {
        let project = self.load(workspace).map_err(Failure::into_diagnostics);
        let findings = project.as_ref().map_err(Clone::clone).and_then(|project| {
            let suite = Suite::load_in_parallel(project, None);
            self.folder.check(&suite).map_err(Failure::into_diagnostics)
        });
        Checked {
            project: project.ok(),
            findings: findings.unwrap_or_else(|unreadable| unreadable),
        }
    }

    /// Runs a file's scenarios, or one of them. It is an error if none can run.
    pub fn test(
        &self,
        workspace: &Workspace,
        path: &str,
        id: Option<&str>,
    ) -> Result<Vec<Outcome>, Vec<Diagnostic>> {
        let project = self.load(workspace).map_err(Failure::into_diagnostics)?;
        let options = RunOptions {
            filter: id.unwrap_or(path).to_owned(),
            ..RunOptions::default()
        };
        let mut report = Suite::load_in_parallel(&project, None).run(&options);
        report
            .outcomes
            .retain(|outcome| outcome.place.file() == path && id.is_none_or(|id| outcome.id == id));
        match report.outcomes.is_empty() {
            true => Err(report.diagnostics),
            false => Ok(report.outcomes),
        }
    }
}
