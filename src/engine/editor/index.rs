//! The files of a project as they are now, beside its frameworks as they were last loaded.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use super::document::Document;
use super::names::Scope;
use crate::diagnostic::{Findings, Place, SourceFile};
use crate::engine::framework::Framework;
use crate::engine::project::{FunctionInfo, Project};
use crate::engine::runtime::Rulebook;
use crate::source::{FileKind, MANIFEST, Sources};

/// Answers an editor's questions about a project, also while its files do not parse.
pub struct Index {
    /// The latest one whose frameworks could all be read, if any could.
    pub(super) project: Project,
    pub(super) functions: Vec<FunctionInfo>,
    documents: BTreeMap<String, Document>,
    /// Those of the latest project, with the edits since.
    pub(super) sources: Sources,
    /// By framework: the paths of its scripts.
    scripts: Vec<Vec<String>>,
    /// By path: the presets or the catalogue rows that a table holds.
    tables: OnceLock<BTreeMap<String, Scope>>,
}

impl Index {
    /// `project` may have errors, as one from [`Loader::analyse`](crate::Loader::analyse) does.
    pub fn new(project: &Project) -> Self {
        let mut index = Self {
            project: project.clone(),
            functions: Vec::new(),
            documents: BTreeMap::new(),
            sources: Sources::new(),
            scripts: Vec::new(),
            tables: OnceLock::new(),
        };
        index.follow(project);
        index
    }

    /// Goes on to a later state of the project. While a framework cannot be read, its earlier names
    /// stay known.
    pub fn follow(&mut self, project: &Project) {
        if project.0.is_complete || !self.project.0.is_complete {
            self.project = project.clone();
            self.functions = project.functions();
            self.tables = OnceLock::new();
        }
        self.sources = project.sources().clone();
        let mut earlier = std::mem::take(&mut self.documents);
        for (path, _) in self.sources.iter() {
            let findings = &mut Findings::default();
            let Some(file) = self.sources.read_one(path, project.limits(), findings) else {
                continue;
            };
            let is_same =
                |old: &Document| old.file.text == file.text && old.file.height() == file.height();
            let document = earlier.remove(path).filter(is_same);
            let document = document.unwrap_or_else(|| Document::new(file));
            self.documents.insert(path.to_owned(), document);
        }
        let paths_of = |framework: &Framework| {
            let resolve =
                |(path, _): (&String, _)| self.sources.resolve(path, FileKind::Script).ok();
            framework.scripts().filter_map(resolve).collect()
        };
        self.scripts = self.rules().frameworks.values().map(paths_of).collect();
    }

    /// Takes the text that an editor has for one of the project's own files. It loads nothing, so a
    /// changed framework only counts after [`follow`](Self::follow).
    pub fn edit(&mut self, path: &str, text: &str) {
        let limits = self.project.limits();
        let limit = FileKind::of(path).map(|kind| kind.size_limit(limits));
        if path != MANIFEST && limit.is_none_or(|limit| text.len() > limit) {
            self.documents.remove(path);
            return;
        }
        let file = SourceFile::new(path, text);
        let is_same = |old: &Document| old.file.text == file.text && old.file.layer.is_none();
        if !self.documents.get(path).is_some_and(is_same) {
            self.sources.insert(path, text);
            self.documents.insert(path.to_owned(), Document::new(file));
        }
    }

    /// The place of a cursor. Lines and characters count from 1, and one past the end is at the end.
    pub fn cursor(&self, path: &str, line: usize, column: usize) -> Option<Place> {
        let file = &self.document(path)?.file;
        let start = file.word_at(line, column).bytes().start;
        Some(file.place(start..start))
    }

    pub(super) fn rules(&self) -> &Rulebook {
        self.project.rules()
    }

    pub(super) fn framework(&self, index: usize) -> &Framework {
        &self.rules().frameworks[index]
    }

    /// One, or none if there is no such id.
    pub(super) fn frameworks_named(&self, id: Option<&str>) -> Vec<usize> {
        Vec::from_iter(id.and_then(|id| self.rules().frameworks.get_index_of(id)))
    }

    pub(super) fn frameworks_where(&self, is_wanted: impl Fn(&Framework) -> bool) -> Vec<usize> {
        let all = 0..self.rules().frameworks.len();
        all.filter(|&index| is_wanted(self.framework(index)))
            .collect()
    }

    pub(super) fn all_frameworks(&self) -> Vec<usize> {
        self.frameworks_where(|_| true)
    }

    pub(super) fn document(&self, path: &str) -> Option<&Document> {
        self.documents.get(path)
    }

    pub(super) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub(super) fn documents_of(&self, kind: FileKind) -> impl Iterator<Item = &Document> {
        self.documents().filter(move |it| it.kind() == Some(kind))
    }

    /// The file that a path in another file means.
    pub(super) fn document_meant(&self, written: &str, kind: FileKind) -> Option<&Document> {
        self.document(&self.sources.resolve(written, kind).ok()?)
    }

    /// The file that a script imports under a name.
    pub(super) fn imported(&self, script: &Document, alias: &str) -> Option<&Document> {
        let imports = &script.script().imports;
        let (_, path) = imports.iter().find(|(known, _)| known == alias)?;
        self.document_meant(path, FileKind::Script)
    }

    pub(super) fn scripts_of(&self, framework: usize) -> impl Iterator<Item = &Document> {
        self.scripts[framework]
            .iter()
            .filter_map(|path| self.document(path))
    }

    /// The frameworks that name a script.
    pub(super) fn owners(&self, script: &str) -> Vec<usize> {
        let names_it = |index: &usize| self.scripts[*index].iter().any(|path| path == script);
        (0..self.scripts.len()).filter(names_it).collect()
    }

    /// What a file under `catalogues/` holds: [`Scope::Presets`] or [`Scope::Rows`].
    pub(super) fn table(&self, path: &str) -> Option<&Scope> {
        let tables = self.tables.get_or_init(|| {
            let mut tables = BTreeMap::new();
            let mut note = |place: Option<Place>, scope: Scope| {
                tables.extend(place.map(|place| (place.file().to_owned(), scope)));
            };
            for (index, framework) in self.rules().frameworks.values().enumerate() {
                for preset in &framework.content {
                    note(preset.place(), Scope::Presets(index));
                }
            }
            for (index, catalogue) in self.rules().catalogues.values().enumerate() {
                for row in 0..catalogue.rows.len() {
                    note(catalogue.place(row), Scope::Rows(index));
                }
            }
            tables
        });
        tables.get(path)
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").finish_non_exhaustive()
    }
}
