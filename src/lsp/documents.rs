//! The texts that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, TextDocumentContentChangeEvent as Change, Uri};

/// By their real path, since a project may reach a file by another way than the editor does.
pub type Documents = BTreeMap<PathBuf, Document>;

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    /// The root of its project.
    pub project: PathBuf,
    pub text: String,
}

/// The path past any link. The file need not exist, nor the folders that it is in.
pub fn real_path(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|existing| {
        let rest = path.strip_prefix(existing).ok()?;
        Some(
            existing
                .canonicalize()
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    });
    real.unwrap_or_else(|| path.to_owned())
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    Some(real_path(&uri.to_file_path().ok()?))
}

impl Document {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let start = locate(&self.text, part.range.start).end;
                let end = locate(&self.text, part.range.end).end.max(start);
                self.text.replace_range(start..end, &part.text);
            }
        }
    }
}

/// The bytes from the start of a position's line up to the position. The protocol counts UTF-16
/// units, and takes a position past the end of its line, or of the text, for that end.
pub fn locate(text: &str, position: Position) -> std::ops::Range<usize> {
    let mut start = 0;
    for _ in 0..position.line {
        let Some(length) = text[start..].find(['\r', '\n']) else {
            return start..text.len();
        };
        start += length
            + if text[start + length..].starts_with("\r\n") {
                2
            } else {
                1
            };
    }
    let mut units = 0;
    let length = text[start..].find(|character: char| {
        units += character.len_utf16();
        units > position.character as usize || matches!(character, '\r' | '\n')
    });
    start..length.map_or(text.len(), |length| start + length)
}
