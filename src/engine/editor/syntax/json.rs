//! A JSON file as a tree, whatever commas, quotes and values it still lacks.

use std::ops::Range;

use super::tokens::{Kind, Tokens};

/// The loader refuses deeper files by default.
const DEEPEST: usize = 64;

pub struct Node {
    /// That of a text leaves the quotes out.
    pub span: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    /// A text, or a word that has no quotes yet.
    Text,
    Array(Vec<Node>),
    Object(Vec<Member>),
    Other,
}

pub struct Member {
    pub key: Range<usize>,
    pub value: Node,
}

impl Node {
    pub const NOTHING: Self = Self {
        span: 0..0,
        shape: Shape::Other,
    };

    pub fn root(tokens: &Tokens) -> Self {
        Self::read(tokens, 0, 0)
    }

    /// `text` is that of the whole file.
    pub fn get(&self, key: &str, text: &str) -> Option<&Self> {
        let Shape::Object(members) = &self.shape else {
            return None;
        };
        let member = members.iter().find(|it| text[it.key.clone()] == *key)?;
        Some(&member.value)
    }

    pub fn text_at<'t>(&self, key: &str, text: &'t str) -> Option<&'t str> {
        let value = self.get(key, text)?;
        matches!(value.shape, Shape::Text).then(|| &text[value.span.clone()])
    }

    fn read(tokens: &Tokens, first: usize, depth: usize) -> Self {
        let last = tokens.end_of(first);
        let inside = || {
            let inside = tokens.siblings_from(first + 1);
            inside.take_while(move |&index| index < last)
        };
        let shape = match tokens.code(first) {
            _ if is_text(tokens, first) => Shape::Text,
            _ if depth >= DEEPEST => Shape::Other,
            "[" => {
                let items = inside().filter(|&index| starts_value(tokens, index));
                Shape::Array(items.map(|it| Self::read(tokens, it, depth + 1)).collect())
            }
            "{" => {
                let keys = inside().filter(|&index| is_key(tokens, index));
                Shape::Object(keys.map(|key| Member::read(tokens, key, depth)).collect())
            }
            _ => Shape::Other,
        };
        let span = tokens.span(first).start..tokens.span(last).end;
        Self { span, shape }
    }
}

impl Member {
    fn read(tokens: &Tokens, key: usize, depth: usize) -> Self {
        let has_value = tokens.code(key + 1) == ":"
            && starts_value(tokens, key + 2)
            && !is_key(tokens, key + 2);
        let end = tokens.span(key).end;
        let value = if has_value {
            Node::read(tokens, key + 2, depth + 1)
        } else {
            Node {
                span: end..end,
                shape: Shape::Other,
            }
        };
        Self {
            key: tokens.span(key),
            value,
        }
    }
}

fn is_text(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.kind(index), Some(Kind::Text | Kind::Word))
        && !matches!(tokens.code(index), "true" | "false" | "null")
}

fn starts_value(tokens: &Tokens, index: usize) -> bool {
    tokens.kind(index) != Some(Kind::Sign) || matches!(tokens.code(index), "[" | "{")
}

fn is_key(tokens: &Tokens, index: usize) -> bool {
    is_text(tokens, index) && (tokens.before(index) != ":" || tokens.code(index + 1) == ":")
}
