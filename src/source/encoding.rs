//! From a file's bytes to its text.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Findings, Place, SourceFile};

/// Reads UTF-8, UTF-16 with a byte order mark and, with a warning, Windows-1252.
pub fn decode(path: &str, bytes: &[u8], limit: usize, findings: &mut Findings) -> Option<Arc<SourceFile>> {
    findings.keep(check_size(path, bytes.len(), limit))?;
    let mark = Encoding::for_bom(bytes);
    let (encoding, mark_length) = mark.unwrap_or((UTF_8, 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    let file = SourceFile::new(path, &text);

    let (message, place) = if let Some(place) = first(&file, |c| c == '\0') {
        let guess = match bytes.starts_with(b"PK\x03\x04") {
            true => "it is a workbook or an archive, so export it as CSV",
            false => "it is UTF-16 without a byte order mark, UTF-32, or no text at all",
        };
        (format!("the file holds zero bytes: {guess}"), Some(place))
    } else if !damaged {
        return Some(file);
    } else if mark.is_none() && text.chars().all(|c| c.is_ascii() || c == char::REPLACEMENT_CHARACTER) {
        let file = SourceFile::new(path, &WINDOWS_1252.decode_without_bom_handling(bytes).0);
        let warning = Diagnostic::warning("file.encoding", "the file is not UTF-8, and was read as Windows-1252");
        findings.push(warning.at(first(&file, |c| !c.is_ascii())).hint("save it as UTF-8"));
        return Some(file);
    } else {
        let message =
            format!("the file is {}, but has bytes in another encoding, such as Windows-1252", encoding.name());
        (message, first(&file, |c| c == char::REPLACEMENT_CHARACTER))
    };
    findings.push(Diagnostic::error("file.encoding", message).at(place).hint("save it as UTF-8"));
    None
}

pub fn check_size(path: &str, bytes: usize, limit: usize) -> Result<(), Diagnostic> {
    if bytes > limit {
        let message = format!("the file is larger than the limit of {}", size(limit));
        return Err(Diagnostic::error("limit.file-size", message).at(SourceFile::new(path, "").place(0..0)));
    }
    Ok(())
}

fn first(file: &Arc<SourceFile>, wanted: impl Fn(char) -> bool) -> Option<Place> {
    file.text.find(wanted).map(|at| file.place(at..at + 1))
}

fn size(bytes: usize) -> String {
    match (bytes >> 20, bytes % (1 << 20)) {
        (mebibytes, 0) => format!("{mebibytes} MiB"),
        _ => format!("{bytes} bytes"),
    }
}
