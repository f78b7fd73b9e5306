//! A request's query and body, read with the same checks and suggestions as a project's files.

use axum::body::Bytes;
use axum::extract::Query;
use axum::http::{Method, StatusCode, Uri};
use serde::de::DeserializeOwned;

use super::reply::{Rejection, Reply};
use crate::diagnostic::{Error, Findings, Severity};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::decode;

pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub body: Bytes,
}

impl Request {
    pub fn query<T: DeserializeOwned>(&self) -> Reply<T> {
        let query = Query::try_from_uri(&self.uri)
            .map_err(|error| Rejection::new(StatusCode::BAD_REQUEST, error.body_text()))?;
        Ok(query.0)
    }

    pub fn body<T: DeserializeOwned>(&self) -> Reply<T> {
        self.checked_body(|_, _, _| {})
    }

    pub fn checked_body<T: DeserializeOwned>(
        &self,
        check: impl FnOnce(&T, &JsonLocation, &mut Findings),
    ) -> Reply<T> {
        let (limits, mut findings) = (Limits::default(), Findings::default());
        let file = decode("request", &self.body, limits.json_bytes, &mut findings);
        let location = file.and_then(|file| json::parse(&file, limits.nesting, &mut findings));
        let decoded = location.and_then(|location| {
            Some((json::decode::<T>(&location, &mut findings)?.value, location))
        });
        if let Some((value, location)) = decoded.as_ref().filter(|_| findings.errors() == 0) {
            check(value, location, &mut findings);
        }
        let mut findings = findings.sorted();
        findings
            .iter_mut()
            .for_each(|finding| finding.severity = Severity::Error);
        match decoded {
            Some((value, _)) if findings.is_empty() => Ok(value),
            _ => Err(Rejection {
                status: StatusCode::BAD_REQUEST,
                error: Error::invalid(findings),
            }),
        }
    }
}
