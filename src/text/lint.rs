//! What authors get wrong in a template that parses, and placeholders that nothing supplies.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::symbols::{blank_line_in_brackets, is_space, unmatched_bracket, variants};
use super::template::Template;
use super::tree::{Name, Node, Sequence, as_number, case_for};
use crate::diagnostic::{Diagnostic, Findings, SourceFile};

const PUNCTUATION: [char; 6] = ['.', ',', ':', ';', '!', '?'];

/// Warns of what is probably not meant. `template` is `None` if the file has a syntax error.
pub fn check(file: &Arc<SourceFile>, template: Option<&Template>, findings: &mut Findings) {
    let mut spacing = Spacing { file, findings };
    for (offset, _) in file.text.match_indices('\u{a0}') {
        // A run of them gets one warning.
        if !file.text[..offset].ends_with('\u{a0}') {
            spacing.warn(
                offset,
                "text.no-break-space",
                "this is a no-break space, which is not treated as a space",
                "type an ordinary space",
            );
        }
    }
    if let Some(template) = template {
        for variant in &template.variants {
            spacing.sequence(variant, Before::default());
        }
    } else if let Some(blank) = blank_line_that_breaks(&file.text) {
        spacing.warn(
            blank,
            "text.blank-line",
            "this blank line is inside brackets, but starts a new variant",
            "take it out",
        );
    }
}

/// Where the blank line starts that causes the first unmatched bracket, if one does.
fn blank_line_that_breaks(text: &str) -> Option<usize> {
    let variants = variants(text);
    let first_broken = variants
        .iter()
        .position(|variant| unmatched_bracket(variant).is_some())?;
    blank_line_in_brackets(text, &variants[first_broken..])
}

/// What may stand before a point of the text, on some way through the template.
#[derive(Clone, Copy, Default)]
struct Before {
    /// The end of a word or a clause.
    word: bool,
    /// The start of a line that follows such an end directly.
    glued_line: Option<usize>,
    /// A space after some text.
    space: bool,
    text: bool,
}

impl Before {
    fn or(self, other: Self) -> Self {
        let glued_line = self.glued_line.or(other.glued_line);
        Self {
            word: self.word || other.word,
            glued_line,
            space: self.space || other.space,
            text: self.text || other.text,
        }
    }
}

struct Spacing<'a> {
    file: &'a Arc<SourceFile>,
    findings: &'a mut Findings,
}

impl Spacing<'_> {
    fn warn(&mut self, offset: usize, code: &str, message: &str, hint: &str) {
        self.findings.push(
            Diagnostic::warning(code, message)
                .at(self.file.place(offset..offset + 1))
                .hint(hint),
        );
    }

    /// Checks nodes that follow `before`, and returns what may stand before whatever follows them.
    fn sequence(&mut self, nodes: &Sequence, mut before: Before) -> Before {
        for node in nodes {
            before = self.node(node, before);
        }
        before
    }

    fn node(&mut self, node: &Node, mut before: Before) -> Before {
        match node {
            Node::Break(offset) => Before {
                glued_line: before.word.then_some(*offset),
                ..before
            },
            Node::Text { text, offset } => {
                for (at, character) in text.char_indices() {
                    before = self.character(character, offset + at, before);
                }
                before
            }
            Node::Placeholder(_) | Node::Number => self.word(before),
            Node::Choice { snippets, offset } => {
                if snippets.len() == 1 {
                    let message =
                        "this is a choice with one snippet, so its brackets do not appear";
                    self.warn(
                        *offset,
                        "text.lone-snippet",
                        message,
                        r"write `\(` and `\)` for brackets, or `(|text)` to make it optional",
                    );
                }
                self.any_of(snippets, before)
            }
            Node::Distinction { cases, other, .. } => {
                self.any_of(cases.iter().map(|(_, body)| body).chain([other]), before)
            }
        }
    }

    fn any_of<'s>(
        &mut self,
        branches: impl IntoIterator<Item = &'s Sequence>,
        before: Before,
    ) -> Before {
        let mut after = Before::default();
        for branch in branches {
            after = after.or(self.sequence(branch, before));
        }
        after
    }

    fn word(&mut self, before: Before) -> Before {
        if let Some(line) = before.glued_line {
            let message = "this line is joined to the one before with no space between the words";
            self.warn(
                line,
                "text.glued-words",
                message,
                "end that line with a space, or start this one with one",
            );
        }
        Before {
            word: true,
            text: true,
            ..Before::default()
        }
    }

    fn character(&mut self, character: char, offset: usize, before: Before) -> Before {
        if character.is_alphanumeric() {
            return self.word(before);
        }
        if is_space(character) {
            return Before {
                space: before.text,
                text: before.text,
                ..Before::default()
            };
        }
        let is_punctuation = PUNCTUATION.contains(&character);
        // An ellipsis, a smiley or `.5` may well follow a space.
        let starts_something = || {
            self.file.text[offset + 1..]
                .starts_with(|next: char| next.is_alphanumeric() || ".-\\".contains(next))
        };
        if is_punctuation && before.space && !starts_something() {
            let hint = "indentation and the spaces around an empty snippet stay in the text";
            self.warn(
                offset,
                "text.space-before-punctuation",
                &format!("a space can come before this `{character}`"),
                hint,
            );
        }
        Before {
            word: is_punctuation,
            text: true,
            ..Before::default()
        }
    }
}

/// The names that a caller or a context gives, each with its value if that is always the same.
pub struct Supply {
    who: String,
    names: BTreeMap<String, Option<String>>,
}

impl Supply {
    pub fn new(who: String, names: impl IntoIterator<Item = (String, Option<String>)>) -> Self {
        let mut names: BTreeMap<_, _> = names.into_iter().collect();
        if names.contains_key("stunde") {
            names.entry("tageszeit".to_owned()).or_default();
            if names.contains_key("minute") {
                names.entry("uhrzeit".to_owned()).or_default();
            }
        }
        Self { who, names }
    }

    /// A finding for each placeholder that could be reached and is not supplied, in reading order.
    pub fn missing_in(&self, template: &Template) -> Vec<Diagnostic> {
        const MOST: usize = 100;
        let mut missing = Vec::new();
        for variant in &template.variants {
            self.collect(variant, &mut missing);
        }
        missing.sort_by_key(|name| name.span.start);
        let report = |name: &Name| {
            let finding = Diagnostic::error(
                "unknown-placeholder",
                format!("{} does not supply `{}`", self.who, name.text),
            );
            finding
                .at(template.file.place(name.span.clone()))
                .suggest(&name.text, self.names.keys())
        };
        missing.into_iter().take(MOST).map(report).collect()
    }

    /// Each name that a template could ask for and that is not supplied, once and in reading order.
    pub fn names_missing_in(&self, template: &Template) -> Vec<String> {
        let mut missing = Vec::new();
        for variant in &template.variants {
            self.collect(variant, &mut missing);
        }
        missing.sort_by_key(|name| name.span.start);
        let names: indexmap::IndexSet<&String> = missing.iter().map(|name| &name.text).collect();
        names.into_iter().cloned().collect()
    }

    fn collect<'t>(&self, nodes: &'t Sequence, missing: &mut Vec<&'t Name>) {
        for node in nodes {
            if let Node::Placeholder(name) | Node::Distinction { name, .. } = node
                && !self.names.contains_key(&name.text)
            {
                missing.push(name);
            }
            match node {
                Node::Choice { snippets, .. } => {
                    for snippet in snippets {
                        self.collect(snippet, missing);
                    }
                }
                Node::Distinction {
                    name,
                    is_plural,
                    cases,
                    other,
                } => {
                    // A value that is always the same can reach only one case.
                    if let Some(Some(text)) = self.names.get(&name.text) {
                        let number = if *is_plural { as_number(text) } else { None };
                        self.collect(case_for(cases, other, text, number), missing);
                    } else {
                        for (_, body) in cases {
                            self.collect(body, missing);
                        }
                        self.collect(other, missing);
                    }
                }
                _ => {}
            }
        }
    }
}
