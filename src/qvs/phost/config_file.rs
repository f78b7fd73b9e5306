//! The lines of `pconfig.src` and `shiplist.txt` that set something for PHost.

use crate::diagnostic::{Place, SourceFile};

const END_OF_FILE: char = '\x1a';

/// A line `key = value`.
pub struct Assignment {
    pub key: String,
    /// Without its comment.
    pub value: String,
    pub place: Place,
}

/// Those of a file's `%PHOST` section, in order. The lines before any section may count as well.
pub fn assignments(name: &str, bytes: &[u8], starts_in_section: bool) -> Vec<Assignment> {
    let file = SourceFile::new(name, &encoding_rs::WINDOWS_1252.decode(bytes).0);
    let mut found = Vec::new();
    let mut in_section = starts_in_section;
    let mut start = 0;
    for line in file.text.split_inclusive(['\n', '\r']) {
        let span = start..start + line.trim_end().len();
        start += line.len();
        let line = line.split(END_OF_FILE).next().unwrap_or_default().trim();
        if let Some(heading) = without_comment(line).strip_prefix('%') {
            if let Some(section) = heading.split_whitespace().next() {
                in_section = section.eq_ignore_ascii_case("phost");
            }
        } else if in_section
            && !line.starts_with(';')
            && let Some((key, value)) = line.split_once('=')
            && !key.contains('#')
        {
            let key = key.trim();
            // A game may be called `Game #3`.
            let is_name = key.eq_ignore_ascii_case("GameName");
            let value = if is_name {
                value
            } else {
                without_comment(value)
            };
            found.push(Assignment {
                key: key.to_owned(),
                value: value.trim().to_owned(),
                place: file.place(span),
            });
        }
    }
    found
}

fn without_comment(text: &str) -> &str {
    text.split('#').next().unwrap_or_default()
}
