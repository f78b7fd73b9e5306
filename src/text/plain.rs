//! Rendering in one pass, for the many texts that leave nothing to chance and have all their
//! values.

use std::fmt::Write;

use super::resolve::append_collapsed;
use super::tree::{Node, Sequence, as_number, case_for};
use crate::value::{Value, Values};

/// `None` where there is a choice to draw or an error to report.
pub fn without_chance(variants: &[Sequence], values: &Values, most_bytes: usize) -> Option<String> {
    let [only] = variants else { return None };
    // This gives up at half the limit, because near it only the full count of the size can tell.
    let mut writer = Writer {
        values,
        text: String::with_capacity(120),
        room: most_bytes / 2,
    };
    writer.sequence(only, 0)?;
    let mut text = writer.text;
    text.truncate(text.trim_end_matches(' ').len());
    Some(if text.starts_with(' ') {
        text.split_off(1)
    } else {
        text
    })
}

struct Writer<'a> {
    values: &'a Values,
    text: String,
    room: usize,
}

impl Writer<'_> {
    /// `number` is that of the nearest `plural`.
    fn sequence(&mut self, nodes: &Sequence, number: i64) -> Option<()> {
        for node in nodes {
            self.node(node, number)?;
        }
        Some(())
    }

    fn node(&mut self, node: &Node, number: i64) -> Option<()> {
        match node {
            Node::Text { text, .. } => self.append(text),
            Node::Break(_) => Some(()),
            Node::Number => self.append_number(number),
            Node::Choice { .. } => None,
            Node::Placeholder(name) => match self.values.get(&name.text)? {
                Value::Text(text) => self.append(text),
                other => self.append_number(other.as_integer()?),
            },
            Node::Distinction {
                name,
                is_plural,
                cases,
                other,
            } => {
                let value = self.values.get(&name.text)?;
                let text = value.as_text();
                if let Some(text) = text {
                    self.room = self.room.saturating_sub(text.len());
                }
                if *is_plural {
                    let own = match text {
                        Some(text) => as_number(text)?,
                        None => value.as_integer()?,
                    };
                    self.sequence(case_for(cases, other, "", Some(own)), own)?;
                } else {
                    self.sequence(case_for(cases, other, text?, None), number)?;
                }
                (self.room > 0).then_some(())
            }
        }
    }

    fn append(&mut self, more: &str) -> Option<()> {
        self.room = self.room.checked_sub(more.len())?;
        append_collapsed(&mut self.text, more);
        Some(())
    }

    fn append_number(&mut self, number: i64) -> Option<()> {
        self.room = self.room.checked_sub(20)?;
        write!(self.text, "{number}").ok()
    }
}
