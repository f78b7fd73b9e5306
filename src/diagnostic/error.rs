//! The library's one error type.

use super::finding::Diagnostic;
use super::place::Place;

/// The result of anything that the library does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose doing an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules said no. This is a normal outcome of play.
    Refused,
    /// A file, a script or the request has a mistake.
    Invalid,
    /// One of the [`Limits`](crate::Limits) was reached.
    Limit,
}

/// Why something was not done. Nothing has been written.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// Whose doing it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Every problem that was found; at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The code of the first reason, if the rules refused.
    pub fn refusal(&self) -> Option<&str> {
        let first = self
            .diagnostics
            .first()
            .filter(|_| self.kind == ErrorKind::Refused)?;
        Some(&first.code)
    }

    /// A refusal with one reason, as a script's `refuse` gives.
    pub fn refuse(code: &str, message: impl AsRef<str>) -> Self {
        Self::refused(vec![Diagnostic::error(code, message)])
    }

    /// A refusal with these reasons, of which there should be at least one.
    pub fn refused(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            kind: ErrorKind::Refused,
            diagnostics,
        }
    }

    /// An error with these mistakes, of which there should be at least one.
    pub fn invalid(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            kind: ErrorKind::Invalid,
            diagnostics,
        }
    }

    /// Every problem that was found.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Says where the error arose if nothing has yet, and otherwise what led to it.
    pub(crate) fn via(mut self, reason: &str, place: &Place) -> Self {
        const LONGEST_CHAIN: usize = 6;
        for finding in &mut self.diagnostics {
            match &finding.place {
                None => finding.place = Some(place.clone()),
                Some(own) if own.sort_key() == place.sort_key() => {}
                Some(_) if finding.related.len() >= LONGEST_CHAIN => {}
                Some(_) => finding.related.push((reason.to_owned(), place.clone())),
            }
        }
        self
    }

    /// Moves all its places.
    pub(crate) fn with_places(mut self, moved: impl Fn(Place) -> Place) -> Self {
        for finding in &mut self.diagnostics {
            finding.place = finding.place.take().map(&moved);
            for (_, place) in &mut finding.related {
                *place = moved(place.clone());
            }
        }
        self
    }

    pub(crate) fn with_hint(self, hint: impl AsRef<str>) -> Self {
        Self {
            diagnostics: self
                .diagnostics
                .into_iter()
                .map(|finding| finding.hint(&hint))
                .collect(),
            ..self
        }
    }

    /// Says where the error arose if nothing has yet.
    pub(crate) fn or_at(mut self, place: &Place) -> Self {
        for finding in &mut self.diagnostics {
            finding.place.get_or_insert_with(|| place.clone());
        }
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(finding: Diagnostic) -> Self {
        let is_limit = finding.code.starts_with("limit.");
        let kind = if is_limit {
            ErrorKind::Limit
        } else {
            ErrorKind::Invalid
        };
        Self {
            kind,
            diagnostics: vec![finding],
        }
    }
}
