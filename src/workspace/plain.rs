//! Users' text on its way to a terminal.

use std::fmt::Display;

/// Text with its control characters made visible, so that it cannot steer the terminal.
pub fn plain(text: impl Display) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
