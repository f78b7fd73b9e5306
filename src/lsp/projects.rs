//! The projects that the open files belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use gen_lsp_types::{Position, TextDocumentPositionParams, Uri};

use super::checker::{Checked, Snapshot};
use super::documents::{Documents, locate, path_of, real_path};
use super::locations::{Locator, ShippedFiles};
use super::schedule::Schedule;
use crate::editor::Index;
use crate::workspace::fingerprint::Fingerprint;
use crate::workspace::{ProjectFolder, Workspace, has_rules};
use crate::{Diagnostic, Outcome, Place, Project, Sources};

pub struct Projects {
    pub workspace: Workspace,
    pub documents: Documents,
    /// By the real path of their folder.
    pub open: BTreeMap<PathBuf, OpenProject>,
    pub shipped: ShippedFiles,
}

pub struct OpenProject {
    /// Its folder as the editor spells it.
    pub spelt_root: PathBuf,
    pub index: Index,
    pub schedule: Schedule,
    pub findings: Vec<Diagnostic>,
    /// By file and id: why a scenario failed when it was last run. Any change drops them.
    pub failures: BTreeMap<(String, String), Vec<Diagnostic>>,
    /// The files that have changed since the index last followed a load.
    changed: BTreeSet<PathBuf>,
    /// The real folders of its layers.
    layers: Vec<PathBuf>,
    on_disk: Fingerprint,
}

/// A file that a request is about.
pub struct Subject<'a> {
    pub project: &'a OpenProject,
    pub locator: Locator<'a>,
    /// From the project's root.
    pub path: String,
    pub file: PathBuf,
}

/// How new the index must be for a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// It knows the text of every open file, and what other files than the request's declare.
    WhileTyping,
    /// It also knows what the request's own file declares.
    Declared,
    /// It follows a load of all that is in the editor and on the disk.
    Exact,
}

impl OpenProject {
    pub fn note_change(&mut self, file: &Path) {
        self.changed.insert(file.to_owned());
        self.failures.clear();
        self.schedule.note_change(Instant::now());
    }

    pub fn take_check(&mut self, root: &Path, checked: Checked) {
        if !self.schedule.note_end_of_check() {
            return;
        }
        self.findings = checked.findings;
        if let Some(project) = checked.project {
            self.follow(root, &project);
        }
    }

    /// A failure that shows in a script is also told at its scenario, where the run was asked for.
    pub fn take_outcomes(&mut self, outcomes: Vec<Outcome>) {
        for Outcome {
            id,
            place,
            mut failures,
            ..
        } in outcomes
        {
            let is_elsewhere = |failure: &&Diagnostic| {
                failure
                    .place
                    .as_ref()
                    .is_none_or(|it| it.file() != place.file())
            };
            if let Some(failure) = failures.iter().find(is_elsewhere).cloned() {
                let origin = failure.place.clone();
                failures.push(failure.at(place.clone()).see("it shows here", origin));
            }
            self.failures
                .insert((place.file().to_owned(), id), failures);
        }
    }

    fn follow(&mut self, root: &Path, project: &Project) {
        self.index.follow(project);
        self.changed.clear();
        let folders = project
            .sources()
            .layers()
            .filter_map(|layer| layer.folder());
        self.layers = folders
            .map(|folder| real_path(&root.join(folder)))
            .collect();
    }

    fn look_at_disk(&mut self, root: &Path) {
        let on_disk = ProjectFolder::at(root).fingerprint();
        if on_disk != self.on_disk {
            self.on_disk = on_disk;
            self.note_change(root);
        }
    }
}

impl Projects {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            workspace: workspace.clone(),
            documents: Documents::new(),
            open: BTreeMap::new(),
            shipped: ShippedFiles::default(),
        }
    }

    pub fn locator<'a>(&'a self, root: &'a Path, project: &'a OpenProject) -> Locator<'a> {
        Locator {
            root,
            spelt_root: &project.spelt_root,
            documents: &self.documents,
            shipped: &self.shipped,
        }
    }

    /// Opens the project in a folder of the editor's workspace, or that of the game there.
    pub fn open_folder(&mut self, folder: &Path) {
        let game = folder.join("qvs");
        if has_rules(folder) {
            self.open_project(folder);
        } else if game.join("rules/qvs").is_dir() || has_rules(&game) {
            self.open_project(&game);
        }
    }

    /// It starts from the saved files, so that their names are known even if the editor's texts are broken.
    fn open_project(&mut self, spelt_root: &Path) -> PathBuf {
        let root = real_path(spelt_root);
        if !self.open.contains_key(&root) {
            let on_disk = ProjectFolder::at(&root).fingerprint();
            let saved = Snapshot::of(&root, &Documents::new()).load(&self.workspace);
            let saved = saved.unwrap_or_else(|_| self.workspace.loader().analyse(&Sources::new()));
            let mut project = OpenProject {
                spelt_root: spelt_root.to_owned(),
                index: Index::new(&saved),
                schedule: Schedule::new(Instant::now()),
                findings: Vec::new(),
                failures: BTreeMap::new(),
                changed: BTreeSet::new(),
                layers: Vec::new(),
                on_disk,
            };
            project.follow(&root, &saved);
            self.open.insert(root.clone(), project);
        }
        root
    }

    /// The root of a file's project, which it opens, and the file's path there.
    pub fn project_of(&mut self, uri: &Uri) -> Option<(PathBuf, String)> {
        let file = uri.to_file_path().ok()?;
        let game = ProjectFolder::at(file.with_file_name("qvs"));
        let name = file.file_name()?.to_str()?;
        let (folder, path) = match game.as_host().settings_path().ends_with(name) {
            true => (game, name.to_owned()),
            false => ProjectFolder::holding(&file)?,
        };
        Some((self.open_project(&folder.root), path))
    }

    /// Tells the file's project, and those that have that as a layer.
    pub fn note_change(&mut self, uri: &Uri) {
        let (Some((own, _)), Some(file)) = (self.project_of(uri), path_of(uri)) else {
            return;
        };
        for (root, project) in &mut self.open {
            if *root == own || project.layers.contains(&own) {
                project.note_change(&file);
            }
        }
    }

    pub fn look_at_disk(&mut self) {
        for (root, project) in &mut self.open {
            project.look_at_disk(root);
        }
    }

    pub fn subject(&mut self, uri: &Uri, freshness: Freshness) -> Option<Subject<'_>> {
        let ((root, path), file) = (self.project_of(uri)?, path_of(uri)?);
        let project = self.open.get_mut(&root)?;
        if freshness == Freshness::Exact {
            project.look_at_disk(&root);
        }
        // The index reads the project's own scripts by itself.
        let needs_load = |changed: &PathBuf| {
            let is_own_script =
                changed.starts_with(root.join("rules")) && self.documents.contains_key(changed);
            match freshness {
                Freshness::WhileTyping => !is_own_script && *changed != file,
                Freshness::Declared => !is_own_script,
                Freshness::Exact => true,
            }
        };
        if project.changed.iter().any(needs_load)
            && let Ok(loaded) = Snapshot::of(&root, &self.documents).load(&self.workspace)
        {
            project.follow(&root, &loaded);
        }
        for (open, document) in self
            .documents
            .iter()
            .filter(|(open, _)| project.changed.contains(*open))
        {
            if let Some((_, path)) =
                ProjectFolder::holding(open).filter(|(holder, _)| holder.root == root)
            {
                project.index.edit(&path, &document.text);
            }
        }
        let (root, project) = self.open.get_key_value(&root)?;
        Some(Subject {
            project,
            locator: self.locator(root, project),
            path,
            file,
        })
    }

    pub fn cursor(
        &mut self,
        at: &TextDocumentPositionParams,
        freshness: Freshness,
    ) -> Option<(Subject<'_>, Place)> {
        let subject = self.subject(&at.text_document.uri, freshness)?;
        let (index, line) = (&subject.project.index, at.position.line as usize + 1);
        let before = match subject.locator.documents.get(&subject.file) {
            Some(open) => open.text[locate(&open.text, at.position)]
                .trim_start_matches('\u{feff}')
                .chars()
                .count(),
            None => {
                let start = index.cursor(&subject.path, line, 1)?;
                let (text, _) = start.excerpt();
                let in_line = Position::new(0, at.position.character);
                text[locate(text, in_line)].chars().count()
            }
        };
        let cursor = index.cursor(&subject.path, line, before + 1)?;
        Some((subject, cursor))
    }
}
