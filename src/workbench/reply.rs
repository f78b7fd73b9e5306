//! What a route answers.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value as Json, json};

use crate::diagnostic::{Diagnostic, Error};
use crate::terminal::console::Failure;

/// Bytes of a long source line that are sent on each side of the mark.
const CONTEXT: usize = 200;

pub type Reply<T = Json> = Result<T, Rejection>;

/// Why a request has changed nothing.
#[derive(Clone)]
pub struct Rejection {
    pub status: StatusCode,
    pub error: Error,
}

impl Rejection {
    pub fn new(status: StatusCode, message: impl AsRef<str>) -> Self {
        let code = match status {
            StatusCode::CONFLICT => "serve.conflict",
            StatusCode::FORBIDDEN => "serve.forbidden",
            StatusCode::NOT_FOUND => "serve.not-found",
            _ => "serve.request",
        };
        Self {
            status,
            error: Diagnostic::error(code, message).into(),
        }
    }
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self {
            status: StatusCode::UNPROCESSABLE_ENTITY,
            error,
        }
    }
}

impl From<Diagnostic> for Rejection {
    fn from(finding: Diagnostic) -> Self {
        Error::from(finding).into()
    }
}

impl From<Failure> for Rejection {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Rules(error) => error.into(),
            Failure::CouldNotRun(finding) => Self {
                status: StatusCode::INTERNAL_SERVER_ERROR,
                error: (*finding).into(),
            },
        }
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let mut body = json!({ "diagnostics": with_excerpts(self.error.diagnostics()) });
        self.error
            .refusal()
            .into_iter()
            .for_each(|code| body["refusal"] = code.into());
        (self.status, as_response(&body)).into_response()
    }
}

pub fn as_response(body: &Json) -> Response {
    (
        [(header::CONTENT_TYPE, "application/json")],
        body.to_string(),
    )
        .into_response()
}

pub fn with_excerpts<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> Json {
    let describe = |finding: &Diagnostic| {
        let mut described = json!(finding);
        if let Some(place) = &finding.place {
            let (line, marked) = place.excerpt();
            let start = line.floor_char_boundary(marked.start.saturating_sub(CONTEXT));
            let end = line.ceil_char_boundary(marked.end.min(marked.start + CONTEXT));
            let after = &line[end..line.ceil_char_boundary(end + CONTEXT)];
            described["excerpt"] = json!({ "before": line[start..marked.start], "marked": line[marked.start..end], "after": after });
        }
        described
    };
    findings.into_iter().map(describe).collect()
}
