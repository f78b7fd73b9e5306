//! Finding a project on the disk, and reading it.

use std::path::{Path, PathBuf};

use super::failure::Failure;
use super::fingerprint::{self, Fingerprint};
use crate::layers::used_folders;
use crate::qvs::HostProject;
use crate::source::{FileKind, MANIFEST};
use crate::{Diagnostic, Limits, Sources, Suite};

#[derive(Clone)]
pub struct ProjectFolder {
    /// It is empty for the working directory.
    pub root: PathBuf,
    /// What an editor has in place of its files.
    pub unsaved: Sources,
    /// The same for the settings of a game around it.
    pub unsaved_settings: Option<String>,
}

impl ProjectFolder {
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            unsaved: Sources::new(),
            unsaved_settings: None,
        }
    }

    /// The project that would read a file, and the file's path in it. The file need not exist.
    pub fn holding(file: &Path) -> Option<(Self, String)> {
        let mut ways = file.ancestors().skip(1).filter_map(|root| {
            let path = file.strip_prefix(root).ok()?.to_str()?.replace('\\', "/");
            (path == MANIFEST || FileKind::of(&path).is_some()).then_some((root, path))
        });
        let (root, path) = ways.find(|(root, path)| {
            has_rules(root) || root.ends_with("qvs") || is_of_templates(root, path)
        })?;
        Some((Self::at(root), path))
    }

    /// The folder that was given, else the nearest project upward from here or from `file`.
    pub(super) fn find(given: Option<&Path>, file: Option<&Path>) -> Result<Self, Failure> {
        if let Some(root) = given {
            std::fs::read_dir(root)
                .map_err(|error| Failure::io("open the project", root, error))?;
            return Ok(Self::at(root));
        }
        let here = std::env::current_dir();
        let here = here.map_err(|error| Failure::io("open", Path::new("."), error))?;
        if let Some(levels) = here.ancestors().position(is_project) {
            return Ok(Self::at(vec![".."; levels].iter().collect::<PathBuf>()));
        }
        if let Some(file) = file
            && let Some(root) = here
                .join(file)
                .ancestors()
                .skip(1)
                .find(|it| is_project(it))
        {
            return Ok(Self::at(root));
        }
        let message =
            "no folder from here upward has `rulekeeper.json`, `frameworks/` or `scenarios/`";
        let hint =
            "give the folder with `--project DIR`, or start a project with `rulekeeper init DIR`";
        Err(Failure::could_not_run(
            Diagnostic::error("project.missing", message).hint(hint),
        ))
    }

    pub fn as_host(&self) -> HostProject<'_> {
        HostProject {
            root: &self.root,
            unsaved: &self.unsaved,
            unsaved_settings: self.unsaved_settings.as_deref(),
        }
    }

    /// What leads from the working directory to its files.
    pub fn prefix(&self) -> String {
        if self.root.as_os_str().is_empty() || self.root == Path::new(".") {
            return String::new();
        }
        self.root.join("").display().to_string()
    }

    /// Its files and its layers. The built-in QVS rules are one of those if it is a host's.
    pub fn read(&self) -> Result<Sources, Failure> {
        self.as_host()
            .read(&Limits::default())
            .map_err(Failure::of_reading)
    }

    /// Whether a file is its own, and not one of the built-in rules under it.
    pub fn has_file(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// All that is wrong with the project that was read from here, and with any game around it.
    pub fn check(&self, suite: &Suite) -> Result<Vec<Diagnostic>, Failure> {
        let mut findings = suite.check();
        let is_sound = !findings.iter().any(Diagnostic::is_error);
        let of_game = self.as_host().check(suite.project(), is_sound);
        let of_game = of_game.map_err(Failure::of_reading)?;
        // A game has the better advice for a script that never runs.
        let topic = |finding: &Diagnostic| {
            (
                finding.message.clone(),
                finding.place.as_ref().map(|place| place.file().to_owned()),
            )
        };
        findings.retain(|finding| {
            finding.is_error() || of_game.iter().all(|other| topic(other) != topic(finding))
        });
        findings.extend(of_game);
        findings.extend(suite.project().check_languages());
        if suite.project().sources().is_empty() {
            let finding = Diagnostic::error(
                "project.missing",
                "there is nothing to check in this folder",
            );
            findings.push(finding.hint("a project has `frameworks/`, `rules/` and `scenarios/`"));
        }
        Ok(findings)
    }

    /// It changes with all that `check` and `test` read.
    pub fn fingerprint(&self) -> Fingerprint {
        let mut paths = vec![self.as_host().settings_path()];
        for root in used_folders(&self.root) {
            paths.extend(FileKind::ALL.map(|kind| root.join(kind.folder())));
            paths.push(root.join(MANIFEST));
        }
        fingerprint::of(paths, usize::MAX)
    }
}

/// An editor opens the files of any program, and others have a folder `scenarios` too.
pub fn has_rules(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() || folder.join(FileKind::Framework.folder()).is_dir()
}

/// A project of templates needs no framework.
fn is_of_templates(root: &Path, path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Template)
        || (is_project(root) && root.join(FileKind::Template.folder()).is_dir())
}

fn is_project(folder: &Path) -> bool {
    let kinds = [FileKind::Framework, FileKind::Scenario];
    folder.join(MANIFEST).is_file() || kinds.iter().any(|kind| folder.join(kind.folder()).is_dir())
}
