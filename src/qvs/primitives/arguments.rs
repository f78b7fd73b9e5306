//! The arguments of the primitives: elements, players, and maps with known keys.

use std::ops::RangeInclusive;

use crate::diagnostic::shortened;
use crate::plugin::Arguments;
use crate::qvs::phost::{Charset, Field, PLAYERS};
use crate::value::Values;
use crate::{Diagnostic, Element, InputType, Result, Value};

pub fn element_of<'a>(
    given: Arguments<'a>,
    position: usize,
    framework: &str,
) -> Result<&'a Element> {
    given.get(position, &format!("a {framework}"), |value| {
        value
            .as_element()
            .filter(|element| element.framework() == framework)
    })
}

/// An element of the game's files has its number as its id.
pub fn number_of(element: &Element) -> i64 {
    element.id().parse().unwrap_or(0)
}

/// A number, or an element of this framework that stands for its id.
fn as_id(value: &Value, framework: &str) -> Option<i64> {
    match value.as_element() {
        Some(element) => (element.framework() == framework).then(|| number_of(element)),
        None => value.as_integer(),
    }
}

pub fn player(given: Arguments<'_>, position: usize) -> Result<i64> {
    let player = given.get(position, "a player, or a player's number", |value| {
        as_id(value, "player")
    })?;
    if !PLAYERS.contains(&player) {
        return Err(bad_argument(format!("there is no player {player}: they are 1 to 11")).into());
    }
    Ok(player)
}

pub fn bad_argument(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("script.arguments", message)
}

/// A map that a script gave to a primitive. A key with `()` counts as left out.
pub struct Keys {
    /// What messages call the primitive.
    primitive: String,
    pub values: Values,
}

impl Keys {
    /// Fails if the map has any other keys than these.
    pub fn new(primitive: &str, values: &Values, known: &[&str]) -> Result<Self> {
        if let Some(key) = values.keys().find(|key| !known.contains(&key.as_str())) {
            let finding = bad_argument(format!("`{primitive}` takes no `{key}`"));
            return Err(finding.suggest(key, known).into());
        }
        let mut values = values.clone();
        values.retain(|_, value| *value != Value::Null);
        // Scripts have the elements at hand more often than their ids.
        for (key, framework) in [
            ("owner", "player"),
            ("ship", "ship"),
            ("planet", "planet"),
            ("hull_type", "hull"),
        ] {
            if let Some(value) = values.get_mut(key)
                && let Some(id) = as_id(value, framework)
            {
                *value = id.into();
            }
        }
        Ok(Self {
            primitive: primitive.to_owned(),
            values,
        })
    }

    /// Gives a key this value unless it has one.
    pub fn default(&mut self, key: &str, value: impl Into<Value>) {
        if !self.values.contains_key(key) {
            self.values.insert(key.to_owned(), value.into());
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    /// A key's value, which `read` must accept as what is `wanted`.
    pub fn get<'a, T>(
        &'a self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T> {
        let primitive = &self.primitive;
        let Some(value) = self.values.get(key) else {
            return Err(bad_argument(format!("`{primitive}` needs `{key}`, as {wanted}")).into());
        };
        read(value).ok_or_else(|| {
            let value = match value.as_element() {
                Some(element) => format!("the {} {}", element.framework(), element.id()),
                None => shortened(&value.quoted(), 60),
            };
            bad_argument(format!(
                "the `{key}` of `{primitive}` must be {wanted}, not {value}"
            ))
            .into()
        })
    }

    pub fn integer(&self, key: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let wanted = format!("an integer from {} to {}", range.start(), range.end());
        self.get(key, &wanted, |value| {
            value.as_integer().filter(|it| range.contains(it))
        })
    }

    /// Puts the value of a field's key into a record. Whether it is in range is for the guard.
    pub fn write(&self, field: &Field, record: &mut [u8], charset: Charset) -> Result<()> {
        let noun = field.value_type().noun();
        let wanted = match (&field.range, field.value_type()) {
            (Some(lengths), InputType::Text) => {
                format!(
                    "{noun} of up to {} characters of {}",
                    lengths.end(),
                    charset.name()
                )
            }
            (Some(range), InputType::Integer | InputType::Number) => {
                format!("{noun} from {} to {}", range.start(), range.end())
            }
            _ => noun.to_owned(),
        };
        self.get(&field.name, &wanted, |value| {
            field.set(record, value, charset)
        })
    }

    /// The bytes of a text that a record has `length` bytes for.
    pub fn short_text(&self, key: &str, length: usize, charset: Charset) -> Result<Vec<u8>> {
        let wanted = format!("one line of up to {length} characters");
        self.get(key, &wanted, |value| {
            let text = value
                .as_text()
                .filter(|text| !text.contains(char::is_control))?;
            Some(charset.encode_lossy(text)).filter(|bytes| bytes.len() <= length)
        })
    }
}
