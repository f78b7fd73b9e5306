//! Files that the program wrote itself, and that have a format number.

use serde::de::DeserializeOwned;

use super::decode::decode;
use super::document::JsonLocation;
use super::parts::Parts;
use super::strict::without_findings;
use crate::diagnostic::{Diagnostic, Findings, PathStep, Result};
use crate::limits::Limits;
use crate::source;

/// However low the limit is set, the formats' own nesting must fit.
const LEAST_NESTING: usize = 16;

/// Reads a file of this `format` or of an earlier one.
#[cfg(feature = "qvs")]
pub fn read_saved<T: DeserializeOwned>(
    name: &str,
    bytes: &[u8],
    format: u64,
    limits: &Limits,
) -> Result<T> {
    let mut findings = Findings::default();
    let file = source::decode(name, bytes, limits.save_bytes, &mut findings);
    let nesting = limits.nesting.max(LEAST_NESTING);
    let root = file.and_then(|file| super::parse::parse(&file, nesting, &mut findings));
    let saved = root.and_then(|root| decode_root(&root, format, &mut findings));
    without_findings(saved, findings)
}

/// A file whose long lists are read one item at a time.
pub struct LargeFile(Parts);

impl LargeFile {
    /// Opens a file of this `format` or of an earlier one. `T` must ignore what the items of its
    /// lists and maps hold.
    pub fn open<T: DeserializeOwned>(
        name: &str,
        bytes: &[u8],
        format: u64,
        limits: &Limits,
    ) -> Result<(Self, T)> {
        let mut findings = Findings::default();
        let file = source::decode(name, bytes, limits.save_bytes, &mut findings);
        let nesting = limits.nesting.max(LEAST_NESTING);
        let opened = file.and_then(|file| {
            let parts = Parts::find(file, nesting, &mut findings)?;
            let outline = decode_root(&parts.outline, format, &mut findings)?;
            Some((Self(parts), outline))
        });
        // A guessed encoding counts as an error here, since the next save would make it final.
        without_findings(opened, findings)
    }

    /// A location in an item points at the item's start.
    pub fn root(&self) -> &JsonLocation {
        &self.0.outline
    }

    /// Decodes each item under a key of the root. `take` also gets its key, if it is in a map.
    pub fn for_each<T: DeserializeOwned>(
        &self,
        key: &str,
        mut take: impl FnMut(T, &str, &JsonLocation) -> Result<()>,
    ) -> Result<()> {
        let mut findings = Findings::default();
        self.0
            .for_each_under(key, &mut findings, |location, findings| {
                let key = match location.path().last() {
                    Some(PathStep::Key(key)) => key,
                    _ => "",
                };
                if let Some(item) = decode::<T>(location, findings)
                    && findings.errors() == 0
                    && let Err(error) = take(item.value, key, location)
                {
                    findings.extend(error.into_diagnostics());
                }
            });
        without_findings(Some(()), findings)
    }
}

fn decode_root<T: DeserializeOwned>(
    root: &JsonLocation,
    format: u64,
    findings: &mut Findings,
) -> Option<T> {
    findings.keep(check_format(root, format))?;
    Some(decode::<T>(root, findings)?.value)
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
