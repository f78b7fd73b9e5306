//! Files that the program wrote itself, and that have a format number.

use serde::de::DeserializeOwned;

use super::decode::decode;
use super::document::JsonLocation;
use super::parse::parse;
use super::strict::without_findings;
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::limits::Limits;
use crate::source;

/// Reads a file of this `format` or of an earlier one.
pub fn read_saved<T: DeserializeOwned>(
    name: &str,
    bytes: &[u8],
    format: u64,
    limits: &Limits,
) -> Result<(JsonLocation, T)> {
    let mut findings = Findings::default();
    let file = source::decode(name, bytes, limits.save_bytes, &mut findings);
    // However low the limit is set, the format's own nesting must fit.
    let location = file.and_then(|file| parse(&file, limits.nesting.max(16), &mut findings));
    let saved = location.as_ref().and_then(|location| {
        findings.keep(check_format(location, format))?;
        decode::<T>(location, &mut findings)
    });
    // A guessed encoding counts as an error here, since the next save would make it final.
    without_findings(location.zip(saved.map(|saved| saved.value)), findings)
}

fn check_format(root: &JsonLocation, known: u64) -> Result<(), Diagnostic> {
    let location = root.key("format");
    match location.number() {
        Some(format) if (1..=known).any(|older| format == older as f64) => Ok(()),
        Some(format) if format > known as f64 => {
            let message = format!(
                "the file has format {format}, which is newer than this program's format {known}"
            );
            Err(location
                .error("save.format", message)
                .hint("use a newer release"))
        }
        _ => Err(location.error(
            "save.format",
            "this program did not save this file: it has no known `format` number",
        )),
    }
}
