//! From a file's bytes to its text.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Findings, Layer, Place, SourceFile};

/// Reads UTF-8, UTF-16 with a byte order mark and, with a warning, Windows-1252.
pub fn decode(
    path: &str,
    bytes: &[u8],
    limit: usize,
    findings: &mut Findings,
) -> Option<Arc<SourceFile>> {
    decode_in(None, path, bytes, limit, findings)
}

/// The same for a file that may be a layer's.
pub fn decode_in(
    layer: Option<&Arc<Layer>>,
    path: &str,
    bytes: &[u8],
    limit: usize,
    findings: &mut Findings,
) -> Option<Arc<SourceFile>> {
    let file_with = |text: &str| SourceFile::in_layer(layer, path, text);
    if let Err(finding) = check_size(path, bytes.len(), limit) {
        findings.push(finding.at(file_with("").place(0..0)));
        return None;
    }
    let mark = Encoding::for_bom(bytes);
    let (encoding, mark_length) = mark.unwrap_or((UTF_8, 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
    let file = file_with(&text);

    let report = |finding: Diagnostic, place: Option<Place>, findings: &mut Findings| {
        findings.push(finding.at(place).hint("save it as UTF-8"));
    };

    if let Some(place) = first(&file, |c| c == '\0') {
        let guess = if bytes.starts_with(b"PK\x03\x04") {
            "it is a workbook or an archive, so export it as CSV"
        } else {
            "it is UTF-16 without a byte order mark, UTF-32, or no text at all"
        };
        let message = format!("the file holds zero bytes: {guess}");
        report(
            Diagnostic::error("file.encoding", message),
            Some(place),
            findings,
        );
        return None;
    }
    if !damaged {
        return Some(file);
    }
    // A file with some valid UTF-8 beyond ASCII mixes encodings, and cannot be read as either.
    let has_no_utf_8 = text
        .chars()
        .all(|c| c.is_ascii() || c == char::REPLACEMENT_CHARACTER);
    if mark.is_none() && has_no_utf_8 {
        let file = file_with(&WINDOWS_1252.decode_without_bom_handling(bytes).0);
        let warning = Diagnostic::warning(
            "file.encoding",
            "the file is not UTF-8, and was read as Windows-1252",
        );
        report(warning, first(&file, |c| !c.is_ascii()), findings);
        return Some(file);
    }
    let message = format!(
        "the file is {}, but has bytes in another encoding, such as Windows-1252",
        encoding.name()
    );
    let place = first(&file, |c| c == char::REPLACEMENT_CHARACTER);
    report(Diagnostic::error("file.encoding", message), place, findings);
    None
}

/// JSON with the encoding, the mark and the line ends of the bytes that it replaces.
pub fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(old).unwrap_or((UTF_8, 0));
    let (old_text, is_damaged) = encoding.decode_without_bom_handling(&old[mark_length..]);
    let line_end = ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|end| old_text.contains(end))
        .unwrap_or("\n");
    let text = text.replace('\n', line_end);
    let body = if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else if is_damaged {
        text.chars().flat_map(in_windows_1252).collect()
    } else {
        text.into_bytes()
    };
    [&old[..mark_length], &body].concat()
}

/// Encodes a character, or escapes it if Windows-1252 lacks it. Such a character was not in the old
/// file, so it is in a new JSON string, where an escape is allowed.
fn in_windows_1252(character: char) -> Vec<u8> {
    let mut buffer = [0; 4];
    let (bytes, _, is_lacking) = WINDOWS_1252.encode(character.encode_utf8(&mut buffer));
    if !is_lacking {
        return bytes.into_owned();
    }
    character
        .encode_utf16(&mut [0; 2])
        .iter()
        .flat_map(|unit| format!("\\u{unit:04x}").into_bytes())
        .collect()
}

pub fn check_size(path: &str, bytes: usize, limit: usize) -> Result<(), Diagnostic> {
    if bytes > limit {
        let message = format!("the file is larger than the limit of {}", size(limit));
        return Err(
            Diagnostic::error("limit.file-size", message).at(SourceFile::new(path, "").place(0..0))
        );
    }
    Ok(())
}

fn first(file: &Arc<SourceFile>, wanted: impl Fn(char) -> bool) -> Option<Place> {
    file.text.find(wanted).map(|at| file.place(at..at + 1))
}

fn size(bytes: usize) -> String {
    if bytes.is_multiple_of(1 << 20) {
        format!("{} MiB", bytes >> 20)
    } else {
        format!("{bytes} bytes")
    }
}
