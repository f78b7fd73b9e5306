//! Rhai or JSON as tokens, with their brackets paired.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::SourceFile;

/// Signs of more than one character that must not be taken for their parts.
const LONG_SIGNS: [&str; 16] = [
    "#{", "::", "?.", "?[", "..", "=>", "==", "!=", "<=", ">=", "||", "&&", "+=", "-=", "*=", "/=",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// Its span leaves the quotes out.
    Text,
    /// What an interpolated text has before, between or after its `${…}`.
    Piece,
    Sign,
}

struct Token {
    kind: Kind,
    span: Range<usize>,
    /// The innermost bracket that is open here.
    parent: Option<usize>,
    /// Of a bracket: the other one. One that is never closed has the token at which it is given up.
    partner: Option<usize>,
}

pub struct Tokens {
    file: Arc<SourceFile>,
    list: Vec<Token>,
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Tokens {
    pub fn read(file: &Arc<SourceFile>) -> Self {
        let mut lexer = Lexer {
            text: &file.text,
            at: 0,
            list: Vec::new(),
            open: Vec::new(),
        };
        while let Some(first) = lexer.rest().chars().next() {
            lexer.read_token(first);
        }
        lexer.give_up_brackets(|_| true);
        Self {
            file: file.clone(),
            list: lexer.list,
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        Some(self.list.get(index)?.kind)
    }

    /// Past the last token it is the end of the file.
    pub fn span(&self, index: usize) -> Range<usize> {
        let end = self.file.text.len();
        let token = self.list.get(index);
        token.map_or(end..end, |token| token.span.clone())
    }

    pub fn text(&self, index: usize) -> &str {
        &self.file.text[self.span(index)]
    }

    /// The word or sign there; empty for anything else, so that a text is never taken for code.
    pub fn code(&self, index: usize) -> &str {
        match self.kind(index) {
            Some(Kind::Word | Kind::Sign) => self.text(index),
            _ => "",
        }
    }

    /// The same for the token before.
    pub fn before(&self, index: usize) -> &str {
        self.code(index.wrapping_sub(1))
    }

    pub fn word(&self, index: usize) -> Option<&str> {
        (self.kind(index)? == Kind::Word).then(|| self.text(index))
    }

    pub fn literal(&self, index: usize) -> Option<&str> {
        (self.kind(index)? == Kind::Text).then(|| self.text(index))
    }

    pub fn follows_dot(&self, index: usize) -> bool {
        matches!(self.before(index), "." | "?.")
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.list.get(index)?.parent
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        self.list.get(index)?.partner
    }

    /// The token itself, or the end of the bracket that it opens.
    pub fn end_of(&self, index: usize) -> usize {
        self.partner(index).map_or(index, |other| other.max(index))
    }

    /// The tokens from one on that have the same bracket around them.
    pub fn siblings_from(&self, first: usize) -> impl Iterator<Item = usize> {
        let parent = self.parent(first);
        let end = parent.map_or(self.len(), |open| self.end_of(open));
        let next = |&index: &usize| Some(self.end_of(index).max(index + 1));
        std::iter::successors(Some(first), next).take_while(move |&index| index < end)
    }

    /// The tokens of each item between the commas of a bracket.
    pub fn items(&self, open: usize) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        let (mut start, end) = (open + 1, self.end_of(open));
        let mut is_in_closure_head = false;
        for index in self.siblings_from(start).take_while(|&index| index < end) {
            match self.code(index) {
                "|" if is_in_closure_head || index == start => is_in_closure_head ^= true,
                "," if !is_in_closure_head => {
                    items.push(start..index);
                    start = index + 1;
                }
                _ => {}
            }
        }
        items.extend((start < end).then_some(start..end));
        items
    }

    /// The last token that starts at or before a byte.
    pub fn at(&self, offset: usize) -> Option<usize> {
        let after = self.list.partition_point(|it| it.span.start <= offset);
        after.checked_sub(1)
    }
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    list: Vec<Token>,
    open: Vec<usize>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn read_token(&mut self, first: char) {
        let rest = self.rest();
        match first {
            _ if first.is_whitespace() => self.at += first.len_utf8(),
            '/' if rest.starts_with("//") => self.at += rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => self.skip_comment(),
            '"' | '\'' => self.read_quoted(first),
            '`' => {
                self.at += 1;
                self.read_backticked(Kind::Text);
            }
            _ if is_name_character(first) => {
                let length = rest.find(|it| !is_name_character(it)).unwrap_or(rest.len());
                // Functions do not nest, so whatever is still open before one was never closed.
                if rest.starts_with("fn ") {
                    self.give_up_brackets(|_| true);
                }
                let is_number = first.is_ascii_digit();
                self.push(if is_number { Kind::Number } else { Kind::Word }, length);
            }
            _ => {
                let long = LONG_SIGNS.iter().find(|sign| rest.starts_with(**sign));
                self.read_sign(&rest[..long.map_or(first.len_utf8(), |sign| sign.len())]);
            }
        }
    }

    fn push(&mut self, kind: Kind, length: usize) -> usize {
        self.list.push(Token {
            kind,
            span: self.at..self.at + length,
            parent: self.open.last().copied(),
            partner: None,
        });
        self.at += length;
        self.list.len() - 1
    }

    fn read_sign(&mut self, sign: &str) {
        match sign {
            "(" | "[" | "?[" | "{" | "#{" | "${" => {
                let index = self.push(Kind::Sign, sign.len());
                self.open.push(index);
            }
            ")" => self.close('('),
            "]" => self.close('['),
            "}" => {
                self.give_up_brackets(|open| !open.ends_with('{'));
                self.close('{');
            }
            _ => {
                if sign == ";" {
                    self.give_up_brackets(|open| !open.ends_with('{'));
                }
                self.push(Kind::Sign, sign.len());
            }
        }
    }

    fn innermost(&self) -> Option<(usize, &'a str)> {
        let index = *self.open.last()?;
        Some((index, &self.text[self.list[index].span.clone()]))
    }

    fn close(&mut self, opener: char) {
        let Some((open, sign)) = self.innermost().filter(|(_, it)| it.ends_with(opener)) else {
            self.push(Kind::Sign, 1);
            return;
        };
        self.open.pop();
        let close = self.push(Kind::Sign, 1);
        self.list[open].partner = Some(close);
        self.list[close].partner = Some(open);
        if sign == "${" {
            self.read_backticked(Kind::Piece);
        }
    }

    fn give_up_brackets(&mut self, is_hopeless: impl Fn(&str) -> bool) {
        while let Some((open, _)) = self.innermost().filter(|(_, sign)| is_hopeless(sign)) {
            self.list[open].partner = Some(self.list.len());
            self.open.pop();
        }
    }

    /// Comments nest in Rhai.
    fn skip_comment(&mut self) {
        let mut depth = 0_usize;
        while let Some(next) = self.rest().chars().next() {
            self.at += match self.rest().as_bytes() {
                [b'/', b'*', ..] => {
                    depth += 1;
                    2
                }
                [b'*', b'/', ..] => {
                    depth -= 1;
                    2
                }
                _ => next.len_utf8(),
            };
            if depth == 0 {
                return;
            }
        }
    }

    /// A text that is not closed ends with its line.
    fn read_quoted(&mut self, quote: char) {
        self.at += 1;
        let mut is_escaped = false;
        let end = self.rest().find(|character| {
            let ends = !is_escaped && (character == quote || character == '\n');
            is_escaped = !is_escaped && character == '\\';
            ends
        });
        self.push(Kind::Text, end.unwrap_or(self.rest().len()));
        self.at += usize::from(end.is_some());
    }

    /// Reads up to the closing backtick, or up to the next `${`.
    fn read_backticked(&mut self, kind: Kind) {
        let rest = self.rest();
        let mut stops = rest.match_indices(['`', '$']).map(|(at, _)| at);
        match stops.find(|&at| rest[at..].starts_with('`') || rest[at..].starts_with("${")) {
            Some(end) if rest[end..].starts_with('$') => {
                self.push(Kind::Piece, end);
                self.read_sign("${");
            }
            end => {
                self.push(kind, end.unwrap_or(rest.len()));
                self.at += usize::from(end.is_some());
            }
        }
    }
}
