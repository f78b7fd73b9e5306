//! Requests and replies as JSON. A reply is `{ "ok": ... }`, or `{ "error": ... }` with an `ErrorView`.

use rulekeeper::view::ErrorView;
use rulekeeper::{Diagnostic, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

pub fn decode<T: DeserializeOwned>(request: &str) -> Result<T> {
    serde_json::from_str(request)
        .map_err(|error| Diagnostic::error("request.form", error.to_string()).into())
}

pub fn reply(result: Result<impl Serialize>) -> String {
    match result {
        Ok(answer) => format!("{{\"ok\":{}}}", json!(answer)),
        Err(error) => failure(&error),
    }
}

pub fn failure(error: &Error) -> String {
    json!({ "error": ErrorView::from(error) }).to_string()
}
