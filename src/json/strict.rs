//! Reading JSON that must have no mistake at all, such as a request.

use serde::de::DeserializeOwned;

use super::decode::decode;
use super::document::JsonLocation;
use super::parse::parse;
use crate::diagnostic::{Error, Findings, Result, Severity};
use crate::limits::Limits;
use crate::source;

impl JsonLocation {
    /// Parses JSON as a project's files are parsed, and gives its root. `name` is what diagnostics
    /// call it.
    pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let limits = Limits::default();
        let mut findings = Findings::default();
        let file = source::decode(name, contents.as_ref(), limits.json_bytes, &mut findings);
        let root = file.and_then(|file| parse(&file, limits.nesting, &mut findings));
        without_findings(root, findings)
    }

    /// The value here. The error has every mistake in it, and an unknown key is one.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        let mut findings = Findings::default();
        let decoded = decode::<T>(self, &mut findings);
        without_findings(decoded.map(|decoded| decoded.value), findings)
    }
}

/// The value at a location, if it has no mistake.
pub fn decode_sound<T: DeserializeOwned>(
    location: &JsonLocation,
    findings: &mut Findings,
) -> Option<T> {
    let errors = findings.errors();
    let decoded = decode(location, findings)?;
    (findings.errors() == errors).then_some(decoded.value)
}

/// The value, unless there are findings. Here even a warning is an error.
pub(super) fn without_findings<T>(value: Option<T>, findings: Findings) -> Result<T> {
    let mut findings = findings.sorted();
    if let Some(value) = value
        && findings.is_empty()
    {
        return Ok(value);
    }
    for finding in &mut findings {
        finding.severity = Severity::Error;
    }
    Err(Error::invalid(findings))
}
