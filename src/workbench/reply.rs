//! What a route answers.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::view::ErrorView;
use crate::workspace::Failure;
use crate::{Diagnostic, Error};

pub type Reply<T> = Result<Json<T>, Rejection>;

/// Why a request has changed nothing.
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

    pub fn malformed(error: Error) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            error,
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
        (self.status, Json(ErrorView::from(&self.error))).into_response()
    }
}
