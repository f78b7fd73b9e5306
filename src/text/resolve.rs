//! A template with its values put in, so that only chance is left.

use std::borrow::Cow;
use std::sync::Arc;

use super::symbols::is_space;
use super::tree::{Name, Node, Sequence, as_number, case_for};
use crate::diagnostic::{Diagnostic, Result, SourceFile};
use crate::json::JsonLocation;
use crate::random::Random;
use crate::value::{Value, Values};

/// Gives the value of a name, if it has one.
pub type Lookup<'a> = dyn FnMut(&str) -> Result<Option<Value>> + 'a;

pub enum Piece<'a> {
    Text(Cow<'a, str>),
    Choice(Vec<Vec<Piece<'a>>>),
}

pub struct Resolved<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) file: &'a Arc<SourceFile>,
    /// Its pieces and the bytes in them, as a measure of the work that it took.
    pub size: usize,
}

/// `known` are the names to suggest for one that has no value.
pub fn resolve<'a>(
    file: &'a Arc<SourceFile>,
    variants: &'a [Sequence],
    lookup: &mut Lookup<'_>,
    known: &dyn Fn() -> Vec<String>,
    most_bytes: usize,
) -> Result<Resolved<'a>> {
    let mut resolver = Resolver {
        file,
        lookup,
        known,
        size: 0,
        most_bytes,
    };
    let mut pieces = Vec::new();
    if !variants.is_empty() {
        resolver.choice(variants, None, &mut pieces)?;
    }
    Ok(Resolved {
        pieces,
        file,
        size: resolver.size,
    })
}

struct Resolver<'a, 'b> {
    file: &'a Arc<SourceFile>,
    lookup: &'a mut Lookup<'b>,
    known: &'a dyn Fn() -> Vec<String>,
    size: usize,
    most_bytes: usize,
}

impl Resolver<'_, '_> {
    /// `number` is that of the nearest `plural`.
    fn sequence<'t>(
        &mut self,
        nodes: &'t Sequence,
        number: Option<i64>,
        pieces: &mut Vec<Piece<'t>>,
    ) -> Result<()> {
        for node in nodes {
            let text = match node {
                Node::Text { text, .. } => Cow::Borrowed(text.as_str()),
                Node::Placeholder(name) => self.text(name)?.into(),
                Node::Number => number.unwrap_or_default().to_string().into(),
                Node::Break(_) => continue,
                Node::Choice { snippets, .. } => {
                    self.choice(snippets, number, pieces)?;
                    continue;
                }
                Node::Distinction {
                    name,
                    is_plural,
                    cases,
                    other,
                } => {
                    let text = self.text(name)?;
                    let own = if *is_plural {
                        Some(self.plural_number(name, &text)?)
                    } else {
                        None
                    };
                    self.sequence(case_for(cases, other, &text, own), own.or(number), pieces)?;
                    continue;
                }
            };
            self.size += text.len();
            pieces.push(Piece::Text(text));
        }
        Ok(())
    }

    fn plural_number(&self, name: &Name, text: &str) -> Result<i64, Diagnostic> {
        as_number(text).ok_or_else(|| {
            let message = format!("`{}` is {text:?}, but `plural` needs a number", name.text);
            self.error(name, "not-a-number", message)
        })
    }

    fn choice<'t>(
        &mut self,
        snippets: &'t [Sequence],
        number: Option<i64>,
        pieces: &mut Vec<Piece<'t>>,
    ) -> Result<()> {
        if let [only] = snippets {
            return self.sequence(only, number, pieces);
        }
        self.size += snippets.len();
        let mut resolved = Vec::with_capacity(snippets.len());
        for snippet in snippets {
            let mut of_snippet = Vec::new();
            self.sequence(snippet, number, &mut of_snippet)?;
            resolved.push(of_snippet);
        }
        pieces.push(Piece::Choice(resolved));
        Ok(())
    }

    fn text(&mut self, name: &Name) -> Result<String> {
        let key = name.text.as_str();
        let place = || self.file.place(name.span.clone());
        let mut value = (self.lookup)(key).map_err(|error| error.via("needed by", &place()))?;
        if value.is_none() {
            value = self.clock(key)?;
        }
        let Some(value) = value else {
            return Err(self.unknown(name).into());
        };
        let text = as_text(key, &value)
            .map_err(|finding| finding.at(self.file.place(name.span.clone())))?;
        self.size += text.len() / 16;
        if self.size + text.len() > self.most_bytes {
            let message = format!("the text grows past the limit of {} bytes", self.most_bytes);
            return Err(self.error(name, "limit.value-size", message).into());
        }
        Ok(text)
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let key = name.text.as_str();
        let finding = self.error(name, "unknown-placeholder", format!("`{key}` has no value"));
        match key {
            "tageszeit" => finding.hint("it follows from a `stunde` of 0 to 23"),
            "uhrzeit" => {
                finding.hint("it follows from a `stunde` of 0 to 23 and a `minute` of 0 to 59")
            }
            _ => finding.suggest(key, (self.known)()),
        }
    }

    /// `tageszeit` and `uhrzeit` follow from the hour and the minute, unless they are given.
    fn clock(&mut self, name: &str) -> Result<Option<Value>> {
        let mut number = |name, last: i64| -> Result<Option<i64>> {
            let text = (self.lookup)(name)?.and_then(|value| as_text(name, &value).ok());
            Ok(text
                .and_then(|text| as_number(&text))
                .filter(|number| (0..=last).contains(number)))
        };
        Ok(match name {
            "tageszeit" => number("stunde", 23)?.map(|hour| match hour {
                0..=10 => "Morgen".into(),
                11..=18 => "Tag".into(),
                _ => "Abend".into(),
            }),
            "uhrzeit" => number("stunde", 23)?
                .zip(number("minute", 59)?)
                .map(|(hour, minute)| format!("{hour}:{minute:02}").into()),
            _ => None,
        })
    }

    fn error(&self, name: &Name, code: &str, message: String) -> Diagnostic {
        Diagnostic::error(code, message).at(self.file.place(name.span.clone()))
    }
}

pub fn as_text(name: &str, value: &Value) -> Result<String, Diagnostic> {
    if let Some(text) = value.as_text() {
        return Ok(text.to_owned());
    }
    if let Some(integer) = value.as_integer() {
        return Ok(integer.to_string());
    }
    let message = format!(
        "a placeholder's value is a text or an integer, but `{name}` is {}",
        value.quoted()
    );
    Err(Diagnostic::error("text.value", message))
}

/// The values in a JSON object that no placeholder can have.
pub fn check_values<'a>(
    values: &'a Values,
    location: &'a JsonLocation,
) -> impl Iterator<Item = Diagnostic> + 'a {
    values
        .iter()
        .filter_map(|(name, value)| Some(location.key(name).mark(as_text(name, value).err()?)))
}

impl Resolved<'_> {
    pub fn draw(&self, random: &mut Random) -> String {
        fn append(pieces: &[Piece<'_>], random: &mut Random, text: &mut String) {
            for piece in pieces {
                match piece {
                    Piece::Text(more) => append_collapsed(text, more),
                    Piece::Choice(snippets) => {
                        let drawn = random.below(snippets.len() as u64) as usize;
                        append(&snippets[drawn], random, text);
                    }
                }
            }
        }
        let mut text = String::new();
        append(&self.pieces, random, &mut text);
        text.trim_matches(' ').to_owned()
    }
}

/// Whether the finished text makes one space of a run of these.
pub fn collapses(character: char) -> bool {
    is_space(character) || matches!(character, '\r' | '\n')
}

pub fn append_collapsed(text: &mut String, more: &str) {
    // Most pieces have only single spaces, and are copied whole.
    let mut after_space = text.ends_with(' ');
    let mut is_tidy = true;
    for byte in more.bytes() {
        is_tidy &= byte > b' ' || (byte == b' ' && !after_space);
        after_space = byte == b' ';
    }
    if is_tidy {
        text.push_str(more);
        return;
    }
    for (index, word) in more.split(collapses).enumerate() {
        if index > 0 && !text.ends_with(' ') {
            text.push(' ');
        }
        text.push_str(word);
    }
}
