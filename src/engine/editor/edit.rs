//! A change to a file's text.

use crate::diagnostic::Place;

/// A text that is to stand in a place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// What it replaces, which may be empty.
    pub place: Place,
    /// Its lines end in `\n`.
    pub text: String,
}

/// The text with the edits made. They are in the order of their places, and do not overlap.
pub fn apply<'a>(text: &str, edits: impl Iterator<Item = &'a Edit>) -> String {
    let (mut edited, mut done) = (String::new(), 0);
    for edit in edits {
        let replaced = edit.place.bytes();
        edited.push_str(&text[done.min(replaced.start)..replaced.start]);
        edited.push_str(&edit.text);
        done = replaced.end;
    }
    edited + &text[done..]
}
