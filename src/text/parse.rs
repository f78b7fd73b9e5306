//! From variants to a tree, with the first error in the order that the language defines.

use std::collections::HashSet;
use std::sync::Arc;

use super::symbols::{Symbol, blank_line_in_brackets, is_space, unmatched_bracket, variants};
use super::tree::{Key, Name, Node, Sequence, as_number};
use crate::diagnostic::{Diagnostic, SourceFile};

pub fn parse(file: &Arc<SourceFile>, nesting: usize) -> Result<Vec<Sequence>, Diagnostic> {
    let variants = variants(&file.text);
    let mut parsed = Vec::new();
    for (index, symbols) in variants.iter().enumerate() {
        if let Some(bracket) = unmatched_bracket(symbols) {
            let mut finding = bracket.diagnostic(file);
            if let Some(blank) = blank_line_in_brackets(&file.text, &variants[index..]) {
                finding.hints = vec![
                    "no bracket reaches across a blank line, so take that line out".to_owned(),
                ];
                finding = finding.see(
                    "this blank line starts a new variant",
                    file.place(blank..blank),
                );
            }
            return Err(finding);
        }
        let mut parser = Parser {
            file,
            symbols,
            next: 0,
            nesting,
        };
        parsed.push(parser.sequence(Scope::default())?);
    }
    Ok(parsed)
}

/// Parses one variant, whose brackets are known to match.
struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    symbols: &'a [Symbol],
    next: usize,
    nesting: usize,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    depth: usize,
    /// Whether the innermost open bracket is `(`.
    in_choice: bool,
    in_plural: bool,
}

/// A name, a type or a key, and the index of its first symbol.
struct Word {
    text: String,
    start: usize,
}

impl Parser<'_> {
    /// Reads up to the symbol that ends the sequence, and leaves that.
    fn sequence(&mut self, scope: Scope) -> Result<Sequence, Diagnostic> {
        let mut nodes = Sequence::new();
        let mut text_end = None;
        while let Some(&symbol) = self.symbols.get(self.next) {
            if symbol.follows_break {
                nodes.push(Node::Break(symbol.offset));
            }
            if matches!(symbol.syntax(), Some(')' | '}'))
                || (scope.in_choice && symbol.syntax() == Some('|'))
            {
                break;
            }
            self.next += 1;
            match (symbol.syntax(), nodes.last_mut()) {
                (Some('('), _) => nodes.push(self.choice(scope)?),
                (Some('{'), _) => nodes.push(self.braces(scope)?),
                (Some('#'), _) if scope.in_plural => nodes.push(Node::Number),
                (_, Some(Node::Text { text, .. })) if text_end == Some(symbol.offset) => {
                    text.push(symbol.character)
                }
                _ => nodes.push(Node::Text {
                    text: symbol.character.into(),
                    offset: symbol.offset,
                }),
            }
            text_end = Some(symbol.offset + symbol.character.len_utf8());
        }
        Ok(nodes)
    }

    fn deeper(&self, scope: Scope, opening: usize) -> Result<Scope, Diagnostic> {
        if scope.depth >= self.nesting {
            return Err(self.error(
                "limit.nesting",
                opening..opening + 1,
                format!("this is nested deeper than the limit of {}", self.nesting),
            ));
        }
        Ok(Scope {
            depth: scope.depth + 1,
            ..scope
        })
    }

    fn choice(&mut self, scope: Scope) -> Result<Node, Diagnostic> {
        let opening = self.next - 1;
        let scope = Scope {
            in_choice: true,
            ..self.deeper(scope, opening)?
        };
        let mut snippets = vec![self.sequence(scope)?];
        while self.eat('|') {
            snippets.push(self.sequence(scope)?);
        }
        self.eat(')');
        Ok(Node::Choice {
            snippets,
            offset: self.symbols[opening].offset,
        })
    }

    /// Reads a placeholder or a distinction, after its `{`.
    fn braces(&mut self, scope: Scope) -> Result<Node, Diagnostic> {
        const CODE: &str = "malformed-placeholder";
        let opening = self.next - 1;
        let text = self
            .word()
            .ok_or_else(|| self.unexpected(CODE, "a name"))?
            .text;
        let name = Name {
            text,
            span: self.span(opening..self.next),
        };
        if self.eat_after_spaces('}') {
            return Ok(Node::Placeholder(name));
        }
        self.expect(',', CODE, "`}` or `,` after the name")?;
        let kind = self
            .word()
            .ok_or_else(|| self.unexpected(CODE, "`select` or `plural`"))?;
        if !["select", "plural"].contains(&kind.text.as_str()) {
            let finding = self.error(
                "unknown-type",
                kind.start..self.next,
                format!("`{}` is not a type of distinction", kind.text),
            );
            return Err(finding.suggest(&kind.text, ["select", "plural"]));
        }
        self.expect(',', CODE, "`,` after the type")?;

        let is_plural = kind.text == "plural";
        let scope = Scope {
            in_choice: false,
            in_plural: scope.in_plural || is_plural,
            ..self.deeper(scope, opening)?
        };
        let mut cases = self.cases(is_plural, scope)?;
        let Some(other) = cases.iter().position(|(key, _)| *key == Key::Other) else {
            let finding = Diagnostic::error(
                "missing-other",
                format!("the distinction on `{}` has no case `other`", name.text),
            );
            return Err(finding
                .at(self.file.place(name.span))
                .hint("add `other {}` for all values that no case names"));
        };
        Ok(Node::Distinction {
            name,
            is_plural,
            other: cases.remove(other).1,
            cases,
        })
    }

    fn cases(&mut self, is_plural: bool, scope: Scope) -> Result<Vec<(Key, Sequence)>, Diagnostic> {
        let mut cases = Vec::new();
        let mut seen = HashSet::new();
        while !self.eat_after_spaces('}') {
            let word = self
                .word()
                .ok_or_else(|| self.unexpected("malformed-case", "a case's key or `}`"))?;
            let key = self.key(&word, is_plural)?;
            if !seen.insert(key.clone()) {
                let finding = self.key_error(&word, "duplicate-case", "is given twice");
                return Err(finding.hint("write `(a|b)` in one case for variety"));
            }
            self.expect('{', "malformed-case", "`{` after the key")?;
            cases.push((key, self.sequence(scope)?));
            self.eat('}');
        }
        Ok(cases)
    }

    fn key(&self, word: &Word, is_plural: bool) -> Result<Key, Diagnostic> {
        if word.text == "other" {
            return Ok(Key::Other);
        }
        if !is_plural {
            if word.text.starts_with('=') {
                let problem = "belongs in a `plural`: a `select` has no `=`";
                return Err(self.key_error(word, "invalid-case-key", problem));
            }
            return Ok(Key::Word(word.text.clone()));
        }
        if word.text == "one" {
            return Ok(Key::One);
        }
        if let Some(digits) = word.text.strip_prefix('=')
            && !digits.starts_with('-')
            && let Some(number) = as_number(digits)
        {
            return Ok(Key::Exactly(number));
        }
        let problem = "does not fit a `plural`, whose keys are like `=2`, `one` and `other`";
        Err(self.key_error(word, "invalid-case-key", problem))
    }

    /// The error for a key that has just been read.
    fn key_error(&self, key: &Word, code: &str, problem: &str) -> Diagnostic {
        let message = format!("the key `{}` {problem}", key.text);
        self.error(code, key.start..self.next, message)
    }

    fn peek(&self) -> Option<char> {
        self.symbols.get(self.next)?.syntax()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        if is_there {
            self.next += 1;
        }
        is_there
    }

    fn skip_spaces(&mut self) {
        while self.peek().is_some_and(is_space) {
            self.next += 1;
        }
    }

    fn eat_after_spaces(&mut self, wanted: char) -> bool {
        self.skip_spaces();
        self.eat(wanted)
    }

    fn expect(&mut self, wanted: char, code: &str, what: &str) -> Result<(), Diagnostic> {
        if self.eat_after_spaces(wanted) {
            Ok(())
        } else {
            Err(self.unexpected(code, what))
        }
    }

    fn word(&mut self) -> Option<Word> {
        self.skip_spaces();
        let start = self.next;
        let mut text = String::new();
        while let Some(character) = self.peek()
            && !character.is_whitespace()
            && !"{}()|\\,".contains(character)
        {
            text.push(character);
            self.next += 1;
        }
        (!text.is_empty()).then_some(Word { text, start })
    }

    fn unexpected(&self, code: &str, wanted: &str) -> Diagnostic {
        let finding = self.error(
            code,
            self.next..self.next + 1,
            format!("expected {wanted} here"),
        );
        match self.peek() {
            Some(space) if space.is_whitespace() => finding.hint(format!(
                "this is U+{:04X}, which only looks like a space",
                u32::from(space)
            )),
            _ => finding,
        }
    }

    fn error(&self, code: &str, symbols: std::ops::Range<usize>, message: String) -> Diagnostic {
        Diagnostic::error(code, message).at(self.file.place(self.span(symbols)))
    }

    fn span(&self, symbols: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let offset = |index: usize| {
            self.symbols
                .get(index)
                .map_or(self.file.text.len(), |symbol| symbol.offset)
        };
        offset(symbols.start)..offset(symbols.end - 1) + 1
    }
}
