//! The map of options that some primitives take last, and the `until` in it.

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::transaction::Transaction;
use crate::engine::state::{AwaitedEvent, Ending};
use crate::value::{Element, Value, Values};

pub const UNTIL: &str = "until";

/// A key whose value is `()` counts as left out.
#[derive(Clone, Copy)]
pub struct Options<'a>(&'a Values);

pub fn check_option_key(key: &str, known: &[&str]) -> Result<(), Diagnostic> {
    if known.contains(&key) {
        return Ok(());
    }
    Err(wrong(format!("there is no option `{key}` here")).suggest(key, known))
}

fn wrong(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("script.arguments", message)
}

impl<'a> Options<'a> {
    pub const NONE: Self = Self(&Values::new());

    pub fn at(given: Arguments<'a>, position: usize, known: &[&str]) -> Result<Self> {
        given
            .map_if_given(position)?
            .map_or(Ok(Self::NONE), |map| Self::of(map, known))
    }

    fn of(map: &'a Values, known: &[&str]) -> Result<Self> {
        for key in map.keys() {
            check_option_key(key, known)?;
        }
        Ok(Self(map))
    }

    /// What `convert` makes of an option, if it is given. `wanted` describes that for the error.
    pub fn get<T>(
        self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.get(key).filter(|value| **value != Value::Null) else {
            return Ok(None);
        };
        match convert(value) {
            None => Err(wrong(format!("`{key}` must be {wanted}, not {}", value.quoted())).into()),
            converted => Ok(converted),
        }
    }

    /// What `until` asks for, counted from now.
    pub fn endings(self, holder: &Element, transaction: &Transaction<'_>) -> Result<Vec<Ending>> {
        let until = self.get(UNTIL, "", |until| Some(until.one_or_many()))?;
        until
            .unwrap_or_default()
            .iter()
            .map(|one| ending(one, holder, transaction))
            .collect()
    }
}

fn ending(written: &Value, holder: &Element, transaction: &Transaction<'_>) -> Result<Ending> {
    let at_least =
        |least| move |value: &Value| value.as_integer().filter(|number| *number >= least);
    let options = match written {
        Value::Map(map) => Options::of(map, &["event", "of", "count", "next", "time"])?,
        _ => Options::NONE,
    };
    let name = written
        .as_text()
        .or(options.get("event", "a text", Value::as_text)?);
    let name = match (
        name,
        options.get("time", "an integer of 0 or more", at_least(0))?,
    ) {
        (Some(name), None) => name,
        (None, Some(time)) if options.0.len() == 1 => {
            return Ok(Ending::Time(transaction.play().time.saturating_add(time)));
        }
        _ => {
            let message = format!(
                "`until` is an event's name, or a map with `event` or only `time`, not {}",
                written.quoted()
            );
            return Err(wrong(message)
                .hint("an array of them ends with whichever comes first")
                .into());
        }
    };
    let of = options
        .get("of", "an element", Value::as_element)?
        .unwrap_or(holder);
    let of = &transaction.store().living(of)?.element;
    let skips_running_turn = options.get("next", "true or false", Value::as_bool)? == Some(true);
    Ok(Ending::Event(AwaitedEvent {
        name: name.to_owned(),
        of: of.clone(),
        count: options
            .get("count", "an integer of 1 or more", at_least(1))?
            .unwrap_or(1),
        is_dormant: skips_running_turn && transaction.is_turn_of(of),
    }))
}
