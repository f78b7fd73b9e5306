//! One finding, and a collection of them.

use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::place::Place;
use super::wording::{nearest, quoted_list, shortened};

const LONGEST_MESSAGE: usize = 2000;

/// Whether a finding stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// Probably a mistake, but the work goes on.
    Warning,
}

/// One step of a path into a JSON file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum PathStep {
    Key(String),
    Index(usize),
}

/// Something wrong with a file, a request or a run, and where. It serialises to the form that
/// `--format json` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A name for the kind of finding, which stays the same from release to release.
    pub code: String,
    /// Whether it stops the work.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where it is wrong, if a file is to blame.
    pub place: Option<Place>,
    /// What to do about it.
    pub hints: Vec<String>,
    /// Other places that matter, such as the calls that led here, each with the reason.
    pub related: Vec<(String, Place)>,
    pub(crate) path: Vec<PathStep>,
    pub(crate) correction: Option<Box<Correction>>,
    /// Data for programs, of a type that only a higher module knows.
    pub(crate) attachment: Option<Arc<dyn Attachment>>,
}

pub trait Attachment: Any + fmt::Debug + Send + Sync + RefUnwindSafe {}

impl<T: Any + fmt::Debug + Send + Sync + RefUnwindSafe> Attachment for T {}

/// The change to its JSON file that would mend a finding.
#[derive(Clone, Debug)]
pub struct Correction {
    pub path: Vec<PathStep>,
    /// `None` removes the key.
    pub value: Option<serde_json::Value>,
}

impl Diagnostic {
    /// An error with a code such as `harbour.full`, and no place yet.
    pub fn error(code: &str, message: impl AsRef<str>) -> Self {
        Self {
            code: code.to_owned(),
            severity: Severity::Error,
            message: shortened(message.as_ref(), LONGEST_MESSAGE),
            place: None,
            hints: Vec::new(),
            related: Vec::new(),
            path: Vec::new(),
            correction: None,
            attachment: None,
        }
    }

    /// The same as a warning.
    pub fn warning(code: &str, message: impl AsRef<str>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(code, message)
        }
    }

    /// Whether it stops the work.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Says where it is wrong.
    #[must_use]
    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = place.into();
        self
    }

    /// Adds advice.
    #[must_use]
    pub fn hint(mut self, hint: impl AsRef<str>) -> Self {
        self.hints.push(shortened(hint.as_ref(), LONGEST_MESSAGE));
        self
    }

    pub(crate) fn with_attachment(mut self, data: impl Attachment) -> Self {
        self.attachment = Some(Arc::new(data));
        self
    }

    pub(crate) fn attachment<T: Any>(&self) -> Option<&T> {
        let data: &dyn Any = self.attachment.as_deref()?;
        data.downcast_ref()
    }

    pub(crate) fn see(
        mut self,
        reason: impl Into<String>,
        place: impl Into<Option<Place>>,
    ) -> Self {
        if let Some(place) = place.into() {
            self.related.push((reason.into(), place));
        }
        self
    }

    /// Like `suggest`, where more spellings are understood than are worth listing.
    pub(crate) fn suggest_among<'a>(
        self,
        name: &str,
        spellings: impl Iterator<Item = &'a str>,
        listed: impl Iterator<Item = &'a str>,
    ) -> Self {
        match nearest(name, spellings) {
            Some(meant) => self.suggest(name, [meant]),
            None => self.suggest(name, listed),
        }
    }

    /// Hints at the name that was probably meant, or else lists the known ones.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        match nearest(name, known.iter().map(AsRef::as_ref)) {
            Some(meant) => self.hint(format!("did you mean `{meant}`?")),
            None if known.is_empty() => self,
            None => self.hint(format!("known here: {}", quoted_list(&known))),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(f, "{severity}[{}]: {}", self.code, self.message)?;
        for hint in &self.hints {
            write!(f, " ({hint})")?;
        }
        Ok(())
    }
}

/// Collects findings, so that one run reports them all.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Findings {
    /// A file with more mistakes than this is not what it should be, and suggestions cost time.
    const MOST_ERRORS: usize = 1000;

    pub fn push(&mut self, finding: Diagnostic) {
        self.errors += usize::from(finding.is_error());
        let count = if finding.is_error() {
            self.errors
        } else {
            self.list.len() + 1
        };
        if count <= Self::MOST_ERRORS {
            self.list.push(finding);
        }
    }

    /// The value, or `None` with the finding kept.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(finding) => {
                self.push(finding);
                None
            }
        }
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn is_full(&self) -> bool {
        self.errors > Self::MOST_ERRORS
    }

    /// The findings by file and position, without repeats. An error stands for an equal warning.
    pub fn sorted(self) -> Vec<Diagnostic> {
        fn key(finding: &Diagnostic) -> (Option<(&str, usize)>, &str, &str) {
            (
                finding.place.as_ref().map(Place::sort_key),
                &finding.code,
                &finding.message,
            )
        }
        let full = self.is_full();
        let mut list = self.list;
        list.sort_by(|a, b| key(a).cmp(&key(b)).then(b.is_error().cmp(&a.is_error())));
        list.dedup_by(|a, b| key(a) == key(b) && a.path == b.path);
        if full {
            let message = format!("only the first {} errors are shown", Self::MOST_ERRORS);
            list.push(Diagnostic::error("limit.findings", message));
        }
        list
    }
}

impl Extend<Diagnostic> for Findings {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, findings: I) {
        for finding in findings {
            self.push(finding);
        }
    }
}
