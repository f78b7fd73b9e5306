//! A parsed JSON file, and locations in it that findings can point at.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Correction, Diagnostic, PathStep, Place, SourceFile};

#[derive(Clone)]
pub struct Node {
    pub span: Range<usize>,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Null,
    Boolean(bool),
    Number(serde_json::Number),
    Text(Box<str>),
    Array(Box<[Node]>),
    Object(Box<[Member]>),
}

#[derive(Clone)]
pub struct Member {
    pub key: Box<str>,
    pub key_span: Range<usize>,
    pub value: Node,
}

/// The files that a tree comes from, each with the offset at which its spans start. The spans of a
/// tree that has been put together count as if these files followed each other.
pub type Files = Vec<(usize, Arc<SourceFile>)>;

pub fn place_in(files: &Files, span: Range<usize>) -> Option<Place> {
    let (offset, file) =
        files[..files.partition_point(|(offset, _)| *offset <= span.start)].last()?;
    Some(file.place(span.start - offset..span.end - offset))
}

struct Document {
    files: Files,
    root: Node,
    /// So many steps lead from the root of the file to `root`.
    depth: usize,
}

/// A path into a JSON file, at which findings can point. It need not exist: a finding then points
/// at the nearest thing that does.
#[derive(Clone, Default)]
pub struct JsonLocation {
    document: Option<Arc<Document>>,
    path: Vec<PathStep>,
}

/// How far a location's path leads.
struct Reached<'a> {
    node: &'a Node,
    key_span: Option<Range<usize>>,
    whole_path: bool,
}

impl JsonLocation {
    pub(super) fn root(files: Files, root: Node, path: Vec<PathStep>) -> Self {
        Self {
            document: Some(Arc::new(Document {
                files,
                root,
                depth: path.len(),
            })),
            path,
        }
    }

    /// The member with this key.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.join([PathStep::Key(key.to_owned())])
    }

    /// The item at this position.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.join([PathStep::Index(index)])
    }

    pub(super) fn join(&self, steps: impl IntoIterator<Item = PathStep>) -> Self {
        Self {
            document: self.document.clone(),
            path: self.path.iter().cloned().chain(steps).collect(),
        }
    }

    pub(crate) fn path(&self) -> &[PathStep] {
        &self.path
    }

    /// Whether the file has anything here.
    pub fn exists(&self) -> bool {
        self.node().is_some()
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.node()?.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        match &self.node()?.content {
            Content::Number(number) => number.as_f64(),
            _ => None,
        }
    }

    /// The locations of its items, if it is an array.
    pub(crate) fn items(&self) -> Option<Vec<Self>> {
        match &self.node()?.content {
            Content::Array(items) => {
                Some((0..items.len()).map(|index| self.index(index)).collect())
            }
            _ => None,
        }
    }

    /// The keys of its members, if it is an object.
    pub(crate) fn keys(&self) -> Option<Vec<&str>> {
        match &self.node()?.content {
            Content::Object(members) => Some(members.iter().map(|member| &*member.key).collect()),
            _ => None,
        }
    }

    /// Its members, if it is an object. Unlike one from [`key`](Self::key), each of these locations is
    /// reached without a search, so that reading a long object takes linear time.
    pub(crate) fn members(&self) -> Vec<(String, Self)> {
        let (Some(Content::Object(members)), Some(files)) =
            (self.node().map(|node| &node.content), self.files())
        else {
            return Vec::new();
        };
        let member = |member: &Member| {
            let path = self.key(&member.key).path;
            (
                member.key.to_string(),
                Self::root(files.clone(), member.value.clone(), path),
            )
        };
        members.iter().map(member).collect()
    }

    /// A plain value itself; for an object, an array or something missing, the key that names it.
    pub fn place(&self) -> Option<Place> {
        let reached = self.reach()?;
        let is_plain = !matches!(reached.node.content, Content::Array(_) | Content::Object(_));
        let span = reached
            .key_span
            .filter(|_| !(is_plain && reached.whole_path));
        place_in(self.files()?, span.unwrap_or(reached.node.span.clone()))
    }

    /// An error that points here.
    pub fn error(&self, code: &str, message: impl AsRef<str>) -> Diagnostic {
        self.mark(Diagnostic::error(code, message))
    }

    /// A warning that points here.
    pub fn warning(&self, code: &str, message: impl AsRef<str>) -> Diagnostic {
        self.mark(Diagnostic::warning(code, message))
    }

    /// Points a finding at this location.
    pub fn mark(&self, finding: Diagnostic) -> Diagnostic {
        Diagnostic {
            path: self.path.clone(),
            ..finding.at(self.place())
        }
    }

    /// Notes that this value here would mend a finding, which lets `test --update` write it.
    pub fn correct(&self, finding: Diagnostic, value: impl serde::Serialize) -> Diagnostic {
        let correction = Correction {
            path: self.path.clone(),
            value: Some(serde_json::json!(value)),
        };
        Diagnostic {
            correction: Some(correction.into()),
            ..finding
        }
    }

    /// Notes that removing this key would mend a finding.
    pub(crate) fn strike(&self, finding: Diagnostic) -> Diagnostic {
        Diagnostic {
            correction: Some(
                Correction {
                    path: self.path.clone(),
                    value: None,
                }
                .into(),
            ),
            ..finding
        }
    }

    /// Points a finding at this location's key rather than its value.
    pub fn mark_key(&self, finding: Diagnostic) -> Diagnostic {
        let key_place = || place_in(self.files()?, self.key_span()?);
        self.mark(finding).at(key_place().or_else(|| self.place()))
    }

    pub(super) fn files(&self) -> Option<&Files> {
        Some(&self.document.as_ref()?.files)
    }

    pub(super) fn key_span(&self) -> Option<Range<usize>> {
        self.reach()?.key_span
    }

    pub(super) fn node(&self) -> Option<&Node> {
        self.reach()
            .filter(|reached| reached.whole_path)
            .map(|reached| reached.node)
    }

    fn reach(&self) -> Option<Reached<'_>> {
        let document = self.document.as_ref()?;
        let mut reached = Reached {
            node: &document.root,
            key_span: None,
            whole_path: true,
        };
        for step in &self.path[document.depth..] {
            let next = match (&reached.node.content, step) {
                (Content::Array(items), PathStep::Index(index)) => {
                    items.get(*index).map(|item| (item, None))
                }
                (Content::Object(members), PathStep::Key(key)) => members
                    .iter()
                    .find(|member| *member.key == **key)
                    .map(|member| (&member.value, Some(member.key_span.clone()))),
                _ => None,
            };
            let Some(next) = next else {
                return Some(Reached {
                    whole_path: false,
                    ..reached
                });
            };
            (reached.node, reached.key_span) = next;
        }
        Some(reached)
    }
}

impl std::fmt::Debug for JsonLocation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("JsonLocation").field(&self.place()).finish()
    }
}
