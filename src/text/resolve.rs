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
                    let not_a_number = || {
                        self.error(
                            name,
                            "not-a-number",
                            format!("`{}` is {text:?}, but `plural` needs a number", name.text),
                        )
                    };
                    let own = is_plural
                        .then(|| as_number(&text).ok_or_else(not_a_number))
                        .transpose()?;
                    self.sequence(case_for(cases, other, &text, own), own.or(number), pieces)?;
                    continue;
                }
            };
            self.size += text.len();
            pieces.push(Piece::Text(text));
        }
        Ok(())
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
        let resolve = |snippet| {
            let mut pieces = Vec::new();
            self.sequence(snippet, number, &mut pieces).map(|()| pieces)
        };
        pieces.push(Piece::Choice(
            snippets.iter().map(resolve).collect::<Result<_>>()?,
        ));
        Ok(())
    }

    fn text(&mut self, name: &Name) -> Result<String> {
        let key = name.text.as_str();
        let value = match (self.lookup)(key)
            .map_err(|error| error.via("needed by", &self.file.place(name.span.clone())))?
        {
            Some(value) => Some(value),
            None => self.clock(key)?,
        };
        let unknown = || {
            let finding = self.error(name, "unknown-placeholder", format!("`{key}` has no value"));
            match key {
                "tageszeit" => finding.hint("it follows from a `stunde` of 0 to 23"),
                "uhrzeit" => {
                    finding.hint("it follows from a `stunde` of 0 to 23 and a `minute` of 0 to 59")
                }
                _ => finding.suggest(key, (self.known)()),
            }
        };
        let text = as_text(key, &value.ok_or_else(unknown)?)
            .map_err(|finding| finding.at(self.file.place(name.span.clone())))?;
        self.size += text.len() / 16;
        if self.size + text.len() > self.most_bytes {
            return Err(self
                .error(
                    name,
                    "limit.value-size",
                    format!("the text grows past the limit of {} bytes", self.most_bytes),
                )
                .into());
        }
        Ok(text)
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
    value
        .as_text()
        .map(str::to_owned)
        .or_else(|| Some(value.as_integer()?.to_string()))
        .ok_or_else(|| {
            Diagnostic::error(
                "text.value",
                format!(
                    "a placeholder's value is a text or an integer, but `{name}` is {}",
                    value.quoted()
                ),
            )
        })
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
                    Piece::Choice(snippets) => append(
                        &snippets[random.below(snippets.len() as u64) as usize],
                        random,
                        text,
                    ),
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
    let (mut after_space, mut is_tidy) = (text.ends_with(' '), true);
    for byte in more.bytes() {
        is_tidy &= byte > b' ' || (byte == b' ' && !after_space);
        after_space = byte == b' ';
    }
    if is_tidy {
        return text.push_str(more);
    }
    for (index, word) in more.split(collapses).enumerate() {
        if index > 0 && !text.ends_with(' ') {
            text.push(' ');
        }
        text.push_str(word);
    }
}
