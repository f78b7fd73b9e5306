//! Gathering only the mentions that were asked for, since working out a meaning takes time.

use std::ops::Range;

use crate::engine::editor::names::{Meaning, Mention, Trust};

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// The one that touches this byte.
    At(usize),
    /// Those that are spelt in one of these ways.
    Named(&'a [String]),
    Declarations,
}

pub struct Collector<'a> {
    pub text: &'a str,
    pub wanted: Wanted<'a>,
    pub found: Vec<Mention>,
}

impl Collector<'_> {
    /// Whether a wanted mention may lie within these bytes.
    pub fn looks_in(&self, span: &Range<usize>) -> bool {
        match self.wanted {
            Wanted::At(offset) => span.start <= offset && offset <= span.end,
            Wanted::Named(names) => names.iter().any(|it| self.text[span.clone()].contains(it)),
            Wanted::Declarations => true,
        }
    }

    /// The same for a word of code, which has no other name within it.
    pub fn looks_at(&self, word: &Range<usize>) -> bool {
        match self.wanted {
            Wanted::Named(names) => names.iter().any(|name| *name == self.text[word.clone()]),
            _ => self.looks_in(word),
        }
    }

    pub fn add(&mut self, span: Range<usize>, meaning: Meaning) {
        self.add_within(span.clone(), meaning, span);
    }

    /// A text of unknown meaning may be a list of names, or a slot's path.
    pub fn add_within(&mut self, span: Range<usize>, meaning: Meaning, extent: Range<usize>) {
        let is_opaque = meaning.trust == Trust::Unknown && matches!(self.wanted, Wanted::Named(_));
        let separators: &[char] = if is_opaque { &['/', ','] } else { &[] };
        for span in self.split(&span, separators) {
            self.push(Mention {
                name: self.text[span.clone()].to_owned(),
                span,
                meaning: meaning.clone(),
                extent: extent.clone(),
            });
        }
    }

    pub fn push(&mut self, mention: Mention) {
        let is_wanted = match self.wanted {
            Wanted::At(_) => self.looks_in(&mention.span),
            Wanted::Named(names) => names.contains(&mention.name),
            Wanted::Declarations => mention.meaning.declares,
        };
        if is_wanted {
            self.found.push(mention);
        }
    }

    /// The parts between separators of one byte, without the spaces around them.
    pub fn split(&self, span: &Range<usize>, separators: &[char]) -> Vec<Range<usize>> {
        let mut start = span.start;
        let parts = self.text[span.clone()].split(separators).map(|part| {
            let first = start + part.len() - part.trim_start().len();
            start += part.len() + 1;
            first..first + part.trim().len()
        });
        parts.collect()
    }
}
