//! From a tree to typed declarations.
//!
//! Serde stops at its first error. This deserialiser reports a mistake and hands serde a blank
//! value in its place, so the rest of the file is still read and checked.

use std::collections::HashSet;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::document::{Content, JsonLocation, Member, Node};
use crate::diagnostic::{Diagnostic, Findings, PathStep};
use crate::value::whole;

/// A value in which blanks may stand for mistakes.
pub struct Decoded<T> {
    pub value: T,
    pub damage: Damage,
}

/// The parts of a file that hold blanks.
#[derive(Default)]
pub struct Damage(HashSet<Vec<PathStep>>);

impl Damage {
    /// Whether a blank stands for the whole of this top-level key.
    pub fn covers(&self, key: &str) -> bool {
        self.0.contains([].as_slice())
            || self.0.contains([PathStep::Key(key.to_owned())].as_slice())
    }

    /// Whether there is a blank at, around or inside a location.
    pub fn touches(&self, location: &JsonLocation) -> bool {
        self.0
            .iter()
            .any(|blank| blank.starts_with(location.path()) || location.path().starts_with(blank))
    }

    /// Runs further checks of the file, without the findings that are only the echo of a blank.
    pub fn filter(&self, findings: &mut Findings, check: impl FnOnce(&mut Findings)) {
        let mut found = Findings::default();
        check(&mut found);
        let is_echo =
            |path: &[PathStep]| (0..=path.len()).any(|length| self.0.contains(&path[..length]));
        for finding in found.sorted() {
            if !is_echo(&finding.path) {
                findings.push(finding);
            }
        }
    }
}

/// Decodes the value at a location, and reports every mistake in it.
///
/// Serde only names a required key once it misses it. So each miss adds that key to `required` and
/// starts again, until a run gets through with blanks for all the missing keys.
pub fn decode<T: DeserializeOwned>(
    location: &JsonLocation,
    findings: &mut Findings,
) -> Option<Decoded<T>> {
    let mut required = Vec::new();
    loop {
        let mut run = Run {
            location,
            path: Vec::new(),
            required: &required,
            found: Findings::default(),
            damage: Damage::default(),
        };
        let reader = Reader {
            node: location.node(),
            run: &mut run,
        };
        match T::deserialize(reader) {
            Err(Stop::Missing {
                owner: Some(owner),
                key,
            }) if !required.contains(&(owner, key)) => {
                required.push((owner, key));
            }
            Err(stop) => {
                let finding = run.here().error("json.type", stop.to_string());
                // An earlier mistake, such as a misspelt key, is often the cause.
                findings.extend(run.found.sorted());
                findings.push(finding);
                return None;
            }
            Ok(value) => {
                findings.extend(run.found.sorted());
                return Some(Decoded {
                    value,
                    damage: run.damage,
                });
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("the key `{key}` is missing")]
    Missing {
        owner: Option<&'static str>,
        key: &'static str,
    },
    #[error("{0}")]
    Other(String),
}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Missing { owner: None, key }
    }
}

/// A [`PathStep`] that borrows its key.
#[derive(Clone, Copy)]
enum Segment<'a> {
    Key(&'a str),
    Index(usize),
}

/// The state of one attempt to decode a value.
struct Run<'a> {
    location: &'a JsonLocation,
    path: Vec<Segment<'a>>,
    /// Pairs of a struct's name and a key that it needs.
    required: &'a [(&'static str, &'static str)],
    found: Findings,
    damage: Damage,
}

impl<'a> Run<'a> {
    fn here(&self) -> JsonLocation {
        self.location.join(self.path.iter().map(|step| match *step {
            Segment::Key(key) => PathStep::Key(key.to_owned()),
            Segment::Index(index) => PathStep::Index(index),
        }))
    }

    /// Reports why a blank stands here, and notes the damage.
    fn blank(&mut self, finding: impl FnOnce(&JsonLocation) -> Diagnostic) {
        if self.found.is_full() {
            self.damage.0.insert(Vec::new());
            return;
        }
        let here = self.here();
        self.found.push(finding(&here));
        // Deeper than a section's entry, the damage takes in the object around the blank, because
        // checks of that object would only repeat the mistake.
        let kept = here.path().len() - usize::from(self.path.len() > 2);
        self.damage.0.insert(here.path()[..kept].to_vec());
    }

    fn report_unknown_key(&mut self, key: &str, known: &[&str]) {
        if key == "$schema" || self.found.is_full() {
            return;
        }
        let finding = Diagnostic::error("json.unknown-key", format!("unknown key `{key}`"));
        let location = self.here().key(key);
        self.found
            .push(location.mark_key(finding.suggest(key, known)));
    }

    fn report_missing_key(&mut self, key: &'a str) {
        self.path.push(Segment::Key(key));
        let message = format!("Required key `{key}` is missing");
        self.blank(|here| here.error("json.missing-key", message));
        self.path.pop();
    }

    fn read<'de, S: DeserializeSeed<'de>>(
        &mut self,
        step: Segment<'a>,
        node: Option<&'a Node>,
        seed: S,
    ) -> Result<S::Value, Stop> {
        self.path.push(step);
        let value = seed.deserialize(Reader { node, run: self })?;
        self.path.pop();
        Ok(value)
    }
}

/// Reads one node, or gives a blank if there is none.
struct Reader<'a, 'r> {
    node: Option<&'a Node>,
    run: &'r mut Run<'a>,
}

impl<'a> Reader<'a, '_> {
    fn expect<T>(
        &mut self,
        wanted: &str,
        pick: impl FnOnce(&'a Content) -> Option<T>,
    ) -> Option<T> {
        let content = &self.node?.content;
        let picked = pick(content);
        if picked.is_none() {
            let found = match content {
                Content::Null => "null".to_owned(),
                Content::Boolean(boolean) => boolean.to_string(),
                Content::Number(number) => number.to_string(),
                Content::Text(text) => format!("the text {text:?}"),
                Content::Array(_) => "a list".to_owned(),
                Content::Object(_) => "an object".to_owned(),
            };
            self.run
                .blank(|here| here.error("json.type", format!("expected {wanted}, found {found}")));
        }
        picked
    }

    fn number<T>(
        &mut self,
        wanted: &str,
        pick: impl FnOnce(&serde_json::Number) -> Option<T>,
    ) -> Option<T> {
        self.expect(wanted, |content| match content {
            Content::Number(number) => pick(number),
            _ => None,
        })
    }

    fn text(&mut self) -> Option<&'a str> {
        self.expect("a text", |content| match content {
            Content::Text(text) => Some(&**text),
            _ => None,
        })
    }

    fn members(&mut self) -> Option<&'a [Member]> {
        self.expect("an object", |content| match content {
            Content::Object(members) => Some(&members[..]),
            _ => None,
        })
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_, '_> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.node.map(|node| &node.content) {
            None | Some(Content::Null) => visitor.visit_unit(),
            Some(Content::Boolean(boolean)) => visitor.visit_bool(*boolean),
            Some(Content::Number(number)) => {
                number.deserialize_any(visitor).map_err(de::Error::custom)
            }
            Some(Content::Text(text)) => visitor.visit_str(text),
            Some(Content::Array(_)) => self.deserialize_seq(visitor),
            Some(Content::Object(_)) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let boolean = self.expect("true or false", |content| match content {
            Content::Boolean(boolean) => Some(*boolean),
            _ => None,
        });
        visitor.visit_bool(boolean.unwrap_or_default())
    }

    fn deserialize_i64<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let integer = self.number("an integer", |number| {
            number.as_i64().or_else(|| whole(number.as_f64()?))
        });
        visitor.visit_i64(integer.unwrap_or_default())
    }

    fn deserialize_u64<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let pick = |number: &serde_json::Number| {
            number
                .as_u64()
                .or_else(|| whole(number.as_f64()?)?.try_into().ok())
        };
        let integer = self.number("an integer of 0 or more", pick);
        visitor.visit_u64(integer.unwrap_or_default())
    }

    fn deserialize_f64<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let number = self.number("a number", serde_json::Number::as_f64);
        visitor.visit_f64(number.unwrap_or_default())
    }

    fn deserialize_string<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_str(self.text().unwrap_or_default())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.node.map(|node| &node.content) {
            None | Some(Content::Null) => visitor.visit_none(),
            Some(_) => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let items = self.expect("a list", |content| match content {
            Content::Array(items) => Some(&items[..]),
            _ => None,
        });
        visitor.visit_seq(Items {
            items: items.unwrap_or_default().iter().enumerate(),
            run: self.run,
        })
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        let members = self.members().unwrap_or_default().iter();
        let entries = members
            .map(|member| (&*member.key, Some(&member.value)))
            .collect();
        visitor.visit_map(Entries::new(entries, self.run))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let members = self.members();
        let mut entries = Vec::new();
        for Member { key, value, .. } in members.unwrap_or_default() {
            if keys.contains(&&**key) {
                entries.push((&**key, Some(value)));
            } else {
                self.run.report_unknown_key(key, keys);
            }
        }
        for &(owner, key) in self.run.required {
            if owner != name || entries.iter().any(|(given, _)| *given == key) {
                continue;
            }
            entries.push((key, None));
            // If the whole object is a blank, that has been reported already.
            if members.is_some() {
                self.run.report_missing_key(key);
            }
        }
        visitor
            .visit_map(Entries::new(entries, self.run))
            .map_err(|stop| match stop {
                Stop::Missing { owner: None, key } => Stop::Missing {
                    owner: Some(name),
                    key,
                },
                other => other,
            })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        // As in serde's own JSON, a variant is a word, or an object with one key if it has data.
        let (given, data) = match self.node.map(|node| &node.content) {
            Some(Content::Object(members)) if members.len() == 1 => {
                (Some(&*members[0].key), Some(&members[0].value))
            }
            _ => (self.text(), None),
        };
        let variant = match given {
            Some(word) if words.contains(&word) && data.is_none() => {
                return visitor.visit_enum(StrDeserializer::new(word));
            }
            Some(word) if words.contains(&word) => (word, data),
            _ => {
                if let Some(word) = given {
                    self.run.blank(|here| {
                        let message = format!("`{word}` is not allowed here");
                        here.error("json.type", message).suggest(word, words)
                    });
                }
                (words.first().copied().unwrap_or_default(), None)
            }
        };
        visitor.visit_enum(MapAccessDeserializer::new(Entries::new(
            vec![variant],
            self.run,
        )))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i128 u8 u16 u32 u128 f32 char str bytes byte_buf unit unit_struct tuple
        tuple_struct identifier ignored_any
    }
}

struct Items<'a, 'r> {
    items: std::iter::Enumerate<std::slice::Iter<'a, Node>>,
    run: &'r mut Run<'a>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let Some((index, item)) = self.items.next() else {
            return Ok(None);
        };
        self.run
            .read(Segment::Index(index), Some(item), seed)
            .map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

type Entry<'a> = (&'a str, Option<&'a Node>);

struct Entries<'a, 'r> {
    entries: std::vec::IntoIter<Entry<'a>>,
    current: Entry<'a>,
    run: &'r mut Run<'a>,
}

impl<'a, 'r> Entries<'a, 'r> {
    fn new(entries: Vec<Entry<'a>>, run: &'r mut Run<'a>) -> Self {
        Self {
            entries: entries.into_iter(),
            current: ("", None),
            run,
        }
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let Some(entry) = self.entries.next() else {
            return Ok(None);
        };
        self.current = entry;
        seed.deserialize(StrDeserializer::new(entry.0)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        let (key, node) = self.current;
        self.run.read(Segment::Key(key), node, seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.entries.len())
    }
}
