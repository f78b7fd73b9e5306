//! Findings with the line that they point at.

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Error, Place};
use crate::engine::state::{MissingFace, Question};

/// Bytes of a long source line that are shown on each side of the mark.
const CONTEXT: usize = 200;

/// A finding, and its source line.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DiagnosticView {
    /// The finding.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// Its line, if it has a place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
}

/// A source line in three parts.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Excerpt {
    /// What comes before the mark.
    pub before: String,
    /// What to underline.
    pub marked: String,
    /// What comes after it.
    pub after: String,
}

/// Why a request has changed nothing.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ErrorView {
    /// Every problem.
    pub diagnostics: Vec<DiagnosticView>,
    /// The first code, if the rules refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// What a player must decide first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// The die for which the command's faces lack one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_face: Option<MissingFace>,
}

impl DiagnosticView {
    /// The views of some findings.
    pub fn of_all<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Self> {
        let view = |finding: &Diagnostic| Self {
            diagnostic: finding.clone(),
            excerpt: finding.place.as_ref().map(Excerpt::of),
        };
        findings.into_iter().map(view).collect()
    }
}

impl Excerpt {
    fn of(place: &Place) -> Self {
        let (line, marked) = place.excerpt();
        let start = line.floor_char_boundary(marked.start.saturating_sub(CONTEXT));
        let end = line.ceil_char_boundary(marked.end.min(marked.start + CONTEXT));
        Self {
            before: line[start..marked.start].to_owned(),
            marked: line[marked.start..end].to_owned(),
            after: line[end..line.ceil_char_boundary(end + CONTEXT)].to_owned(),
        }
    }
}

impl From<&Error> for ErrorView {
    fn from(error: &Error) -> Self {
        Self {
            diagnostics: DiagnosticView::of_all(error.diagnostics()),
            refusal: error.refusal().map(str::to_owned),
            question: error.question().cloned(),
            missing_face: error.missing_face().cloned(),
        }
    }
}
