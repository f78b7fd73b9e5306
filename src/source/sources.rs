//! The set of files that make a project.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::encoding::decode;
use super::path::normalize;
use crate::diagnostic::{Diagnostic, Findings, SourceFile, nearest};
use crate::limits::Limits;

/// What a file is, by its folder and its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Framework,
    Script,
    Template,
    Catalogue,
    Layout,
    Scenario,
    /// The signatures of a plugin's primitives.
    Plugin,
}

impl FileKind {
    pub const ALL: [Self; 7] = [
        Self::Framework,
        Self::Script,
        Self::Template,
        Self::Catalogue,
        Self::Layout,
        Self::Scenario,
        Self::Plugin,
    ];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Framework => "frameworks",
            Self::Script | Self::Template => "rules",
            Self::Catalogue => "catalogues",
            Self::Layout => "layouts",
            Self::Scenario => "scenarios",
            Self::Plugin => "plugins",
        }
    }

    /// The usual one comes first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Script => &["rhai"],
            Self::Template => &["text"],
            Self::Catalogue => &["csv", "tsv", "json"],
            Self::Framework | Self::Layout | Self::Scenario => &["json"],
            Self::Plugin => &["plugin.json"],
        }
    }

    pub fn size_limit(self, limits: &Limits) -> usize {
        if matches!(self, Self::Script | Self::Template) {
            limits.script_bytes
        } else {
            limits.json_bytes
        }
    }

    pub fn of(path: &str) -> Option<Self> {
        let (folder, _) = path.split_once('/')?;
        let path = path.to_ascii_lowercase();
        let has_extension = |extension: &&str| {
            let stem = path.strip_suffix(extension);
            stem.is_some_and(|stem| stem.ends_with('.'))
        };
        let fits =
            |kind: &Self| kind.folder() == folder && kind.extensions().iter().any(has_extension);
        Self::ALL.into_iter().find(fits)
    }
}

/// Whether a file or folder is hidden, or an editor's backup or lock.
pub fn is_passed_over(name: &str) -> bool {
    name.starts_with(['.', '~', '#']) || name.ends_with('~')
}

/// A project's files, by their paths from its root. The library reads no disk: it is handed these.
///
/// ```
/// let sources = rulekeeper::Sources::from_iter([("rules/hero.rhai", "fn luck(self) { 7 }")]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: BTreeMap<String, Arc<[u8]>>,
}

impl Sources {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the one with that path. Hidden files and backups are passed over.
    pub fn insert(&mut self, path: impl AsRef<str>, contents: impl AsRef<[u8]>) {
        let path = normalize(path.as_ref()).unwrap_or_else(|| path.as_ref().to_owned());
        if !path.split('/').any(is_passed_over) {
            self.files.insert(path, contents.as_ref().into());
        }
    }

    /// Whether there is no file that a project would read.
    pub fn is_empty(&self) -> bool {
        self.files.keys().all(|path| FileKind::of(path).is_none())
    }

    /// Each file's path and contents, in the order of the paths.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|(path, bytes)| (path.as_str(), &**bytes))
    }

    /// The contents of the file with this path.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(|bytes| &**bytes)
    }

    /// Takes a file out.
    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
    }

    fn paths(&self, kind: FileKind) -> impl Iterator<Item = &str> {
        self.files
            .keys()
            .map(String::as_str)
            .filter(move |path| FileKind::of(path) == Some(kind))
    }

    /// The readable files of one kind, in order of their paths.
    pub(crate) fn read(
        &self,
        kind: FileKind,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<Arc<SourceFile>> {
        self.paths(kind)
            .filter_map(|path| self.read_one(path, limits, findings))
            .collect()
    }

    pub(crate) fn read_one(
        &self,
        path: &str,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Option<Arc<SourceFile>> {
        decode(
            path,
            self.files.get(path)?,
            FileKind::of(path)?.size_limit(limits),
            findings,
        )
    }

    /// The file that a path in another file means. The extension may be left out.
    pub(crate) fn resolve(&self, written: &str, kind: FileKind) -> Result<String, Diagnostic> {
        let Some(path) = normalize(written) else {
            let finding = Diagnostic::error(
                "file.outside",
                format!("the path `{written}` leaves the project"),
            );
            return Err(finding.hint("paths start at the project's root"));
        };
        if let (FileKind::Script, Some(stem)) = (kind, path.strip_suffix(".ts")) {
            let message = format!(
                "`{written}` is TypeScript, but rules are written in Rhai, in `.rhai` files"
            );
            return Err(
                Diagnostic::error("file.typescript", message).hint(format!("write `{stem}.rhai`"))
            );
        }
        let extended = format!("{path}.{}", kind.extensions()[0]);
        let exists =
            |path: &&String| FileKind::of(path) == Some(kind) && self.files.contains_key(*path);
        if let Some(found) = [&path, &extended].into_iter().find(exists) {
            return Ok(found.clone());
        }
        let tails = [format!("/{path}"), format!("/{extended}")];
        let in_another_folder = self
            .paths(kind)
            .find(|known| tails.iter().any(|tail| known.ends_with(tail)));
        let hint = match in_another_folder.or_else(|| nearest(&path, self.paths(kind))) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!(
                "it must be a `.{}` file under `{}/`",
                kind.extensions()[0],
                kind.folder()
            ),
        };
        Err(Diagnostic::error(
            "file.missing",
            format!("the project has no file `{written}`"),
        )
        .hint(hint))
    }

    /// Warns of files that look as if they were meant to be read, such as `keeper.json.txt`.
    pub(crate) fn check_names(&self, findings: &mut Findings) {
        for (path, contents) in self.iter().filter(|(path, _)| FileKind::of(path).is_none()) {
            if let Some(meant) = meant_name(path, contents) {
                let message = "this file is not read, because of its extension";
                let finding = Diagnostic::warning("file.ignored", message)
                    .at(SourceFile::new(path, "").place(0..0));
                findings.push(finding.hint(format!("rename it to `{meant}`")));
            }
        }
    }
}

fn meant_name(path: &str, contents: &[u8]) -> Option<String> {
    let stem = path.strip_suffix(".txt").or(path.strip_suffix(['c', '5']));
    if let Some(stem) = stem.filter(|stem| FileKind::of(stem).is_some()) {
        return Some(stem.to_owned());
    }
    // Other programs keep JSON in a folder of this name too.
    let declares_primitives = String::from_utf8_lossy(contents).contains("\"primitives\"");
    let stem = path
        .strip_prefix("plugins/")?
        .strip_suffix(".json")
        .filter(|_| declares_primitives)?;
    Some(format!("plugins/{stem}.plugin.json"))
}

impl<P: AsRef<str>, C: AsRef<[u8]>> FromIterator<(P, C)> for Sources {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut sources = Self::new();
        sources.extend(files);
        sources
    }
}

impl<P: AsRef<str>, C: AsRef<[u8]>> Extend<(P, C)> for Sources {
    fn extend<I: IntoIterator<Item = (P, C)>>(&mut self, files: I) {
        for (path, contents) in files {
            self.insert(path, contents);
        }
    }
}
