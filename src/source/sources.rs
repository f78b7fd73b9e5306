//! The set of files that make a project.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::encoding::decode_in;
use super::kind::{FileKind, MANIFEST, is_passed_over, meant_name};
use super::path::normalize;
use crate::diagnostic::{Diagnostic, Findings, Layer, Place, SourceFile, nearest};
use crate::limits::Limits;

/// A project's files, by their paths from its root. The library reads no disk: it is handed these.
///
/// ```
/// let sources = rulekeeper::Sources::from_iter([("rules/hero.rhai", "fn luck(self) { 7 }")]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// For each path, the file of every layer that has one, lowest first. The last one counts.
    pub(super) files: BTreeMap<String, Vec<File>>,
    /// Lowest first.
    pub(super) layers: Vec<Arc<Layer>>,
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub bytes: Arc<[u8]>,
    /// `None` for one of the project's own.
    pub layer: Option<Arc<Layer>>,
}

impl File {
    fn height(&self) -> usize {
        self.layer.as_ref().map_or(Layer::TOP, |layer| layer.height)
    }

    pub fn start(&self, path: &str) -> Place {
        SourceFile::in_layer(self.layer.as_ref(), path, "").place(0..0)
    }

    fn read(
        &self,
        path: &str,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Option<Arc<SourceFile>> {
        let limit = match FileKind::of(path) {
            None if path == MANIFEST => limits.json_bytes,
            kind => kind?.size_limit(limits),
        };
        decode_in(self.layer.as_ref(), path, &self.bytes, limit, findings)
    }
}

impl Sources {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces the project's own with that path. Hidden files and backups are passed
    /// over.
    pub fn insert(&mut self, path: impl AsRef<str>, contents: impl AsRef<[u8]>) {
        let path = normalize(path.as_ref()).unwrap_or_else(|| path.as_ref().to_owned());
        if !path.split('/').any(is_passed_over) {
            let files = self.files.entry(path).or_default();
            files.retain(|file| file.layer.is_some());
            files.push(File {
                bytes: contents.as_ref().into(),
                layer: None,
            });
        }
    }

    /// Whether there is no file that a project would read.
    pub fn is_empty(&self) -> bool {
        self.files.keys().all(|path| FileKind::of(path).is_none())
    }

    /// Each file's path and contents, in the order of the paths. Those of its layers are among them.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .filter_map(|(path, files)| Some((path.as_str(), &*files.last()?.bytes)))
    }

    /// The contents of the file with this path.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        Some(&self.files.get(path)?.last()?.bytes)
    }

    /// Takes a file out. If it has replaced that of a layer, that one counts again.
    pub fn remove(&mut self, path: &str) {
        if let Some(files) = self.files.get_mut(path)
            && files.len() > 1
        {
            files.pop();
        } else {
            self.files.remove(path);
        }
    }

    /// The layers beneath the project, lowest first.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map(|layer| &**layer)
    }

    /// The layer that the file with this path comes from; `None` for one of the project's own.
    pub fn layer_of(&self, path: &str) -> Option<&Layer> {
        self.files.get(path)?.last()?.layer.as_deref()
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

    /// The same with the lowest layer's first. A file that replaces another takes its place.
    pub(crate) fn read_upward(
        &self,
        kind: FileKind,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<Arc<SourceFile>> {
        let mut files = self.read(kind, limits, findings);
        files.sort_by_key(|file| self.first_height(&file.path));
        files
    }

    /// The same with the files that others cover, for a kind of which every layer has its own.
    pub(crate) fn read_in_every_layer(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<Arc<SourceFile>> {
        let mut read = Vec::new();
        for (path, files) in self.files.iter().filter(|(path, _)| is_wanted(path)) {
            for file in files {
                read.extend(file.read(path, limits, findings));
            }
        }
        read.sort_by_key(|file| file.height());
        read
    }

    pub(crate) fn read_one(
        &self,
        path: &str,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Option<Arc<SourceFile>> {
        self.files.get(path)?.last()?.read(path, limits, findings)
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
        for (path, files) in &self.files {
            if FileKind::of(path).is_none()
                && let Some(file) = files.last()
                && let Some(meant) = meant_name(path, &file.bytes)
            {
                let message = "this file is not read, because of its extension";
                let finding = Diagnostic::warning("file.ignored", message).at(file.start(path));
                findings.push(finding.hint(format!("rename it to `{meant}`")));
            }
        }
    }

    /// The start of the file with this path.
    #[cfg(feature = "qvs")]
    pub(crate) fn start_of(&self, path: &str) -> Option<Place> {
        Some(self.files.get(path)?.last()?.start(path))
    }

    /// The height of the lowest layer that has a file with this path.
    pub(crate) fn first_height(&self, path: &str) -> usize {
        let lowest = self.files.get(path).and_then(|files| files.first());
        lowest.map_or(Layer::TOP, File::height)
    }

    /// The size of all files of a kind.
    pub(crate) fn bytes_of(&self, kind: FileKind) -> usize {
        let of_kind = self
            .iter()
            .filter(|(path, _)| FileKind::of(path) == Some(kind));
        of_kind.map(|(_, bytes)| bytes.len()).sum()
    }

    /// The files that are wanted, by their path and their layer's height.
    pub(crate) fn only(&self, is_wanted: impl Fn(&str, usize) -> bool) -> Self {
        let mut part = self.clone();
        part.files.retain(|path, files| {
            files.retain(|file| is_wanted(path, file.height()));
            !files.is_empty()
        });
        part
    }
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
