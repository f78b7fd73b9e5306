//! From a template's lines to variants: escapes read, lines joined, brackets checked.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, SourceFile};

/// A character of a variant.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub character: char,
    pub is_escaped: bool,
    /// Whether a line break was dropped before it.
    pub follows_break: bool,
    /// Its byte in the file; for an escape, its backslash's.
    pub offset: usize,
}

impl Symbol {
    /// The character, unless an escape has made it plain text.
    pub fn syntax(self) -> Option<char> {
        (!self.is_escaped).then_some(self.character)
    }
}

/// A no-break space is none.
pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

pub fn variants(text: &str) -> Vec<Vec<Symbol>> {
    let mut variants = Vec::new();
    let mut current: Vec<Symbol> = Vec::new();
    let mut start = 0;
    for line in text.split('\n') {
        let is_blank = line.chars().all(is_space);
        if is_blank && !current.is_empty() {
            variants.push(std::mem::take(&mut current));
        }
        for (at, character) in line.char_indices().filter(|_| !is_blank) {
            let escapes =
                |last: &&mut Symbol| last.syntax() == Some('\\') && "(){}|#\\".contains(character);
            match current.last_mut().filter(escapes) {
                Some(backslash) => (backslash.character, backslash.is_escaped) = (character, true),
                None => current.push(Symbol {
                    character,
                    is_escaped: false,
                    follows_break: at == 0 && !current.is_empty(),
                    offset: start + at,
                }),
            }
        }
        start += line.len() + 1;
    }
    variants.extend((!current.is_empty()).then_some(current));
    variants
}

/// A bracket without its partner.
pub enum Unmatched {
    Opening(Symbol),
    Closing(Symbol),
}

pub fn unmatched_bracket<'a>(symbols: impl IntoIterator<Item = &'a Symbol>) -> Option<Unmatched> {
    let mut open: Vec<Symbol> = Vec::new();
    for &symbol in symbols {
        let partner = match symbol.syntax() {
            Some('(' | '{') => {
                open.push(symbol);
                continue;
            }
            Some(')') => '(',
            Some('}') => '{',
            _ => continue,
        };
        match open.pop() {
            Some(innermost) if innermost.character == partner => {}
            Some(innermost) if open.iter().any(|outer| outer.character == partner) => {
                return Some(Unmatched::Opening(innermost));
            }
            _ => return Some(Unmatched::Closing(symbol)),
        }
    }
    open.pop().map(Unmatched::Opening)
}

impl Unmatched {
    pub fn diagnostic(&self, file: &Arc<SourceFile>) -> Diagnostic {
        let (Self::Opening(bracket) | Self::Closing(bracket)) = self;
        let (code, problem) = match bracket.character {
            '(' => ("unclosed-paren", "is never closed"),
            '{' => ("unclosed-brace", "is never closed"),
            ')' => ("unexpected-paren", "closes nothing"),
            _ => ("unexpected-brace", "closes nothing"),
        };
        let finding = Diagnostic::error(code, format!("this `{}` {problem}", bracket.character));
        finding
            .at(file.place(bracket.offset..bracket.offset + 1))
            .hint(format!(
                "write `\\{}` for the bracket itself",
                bracket.character
            ))
    }
}

/// Where a blank line starts, if it alone keeps the brackets of the first variant from closing.
pub fn blank_line_in_brackets(text: &str, variants: &[Vec<Symbol>]) -> Option<usize> {
    let first = variants.first()?;
    let is_cut = matches!(unmatched_bracket(first), Some(Unmatched::Opening(_)))
        && unmatched_bracket(variants.iter().flatten()).is_none();
    let end = first.last()?.offset;
    is_cut.then(|| text[end..].find('\n').map(|at| end + at + 1))?
}
