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

/// A no-break space does not count as a space.
pub fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

/// Splits a template at its blank lines, and joins the lines in between.
pub fn variants(text: &str) -> Vec<Vec<Symbol>> {
    let mut variants = Vec::new();
    let mut current: Vec<Symbol> = Vec::new();
    let mut start = 0;
    for line in text.split('\n') {
        if !line.chars().all(is_space) {
            append_line(&mut current, line, start);
        } else if !current.is_empty() {
            variants.push(std::mem::take(&mut current));
        }
        start += line.len() + 1;
    }
    if !current.is_empty() {
        variants.push(current);
    }
    variants
}

/// `start` is the offset of the line in its file.
fn append_line(variant: &mut Vec<Symbol>, line: &str, start: usize) {
    for (at, character) in line.char_indices() {
        if let Some(last) = variant.last_mut()
            && last.syntax() == Some('\\')
            && "(){}|#\\".contains(character)
        {
            last.character = character;
            last.is_escaped = true;
            continue;
        }
        variant.push(Symbol {
            character,
            is_escaped: false,
            follows_break: at == 0 && !variant.is_empty(),
            offset: start + at,
        });
    }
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
    if !is_cut {
        return None;
    }
    let end = first.last()?.offset;
    let line_end = end + text[end..].find('\n')?;
    Some(line_end + 1)
}
