//! The primitives that only look at the settings, the configuration and the elements.

use std::cmp::Ordering;

use super::arguments::{bad_argument, player};
use crate::plugin::Arguments;
use crate::qvs::elements::context::Reader;
use crate::qvs::phost::{ALLIANCE_LEVELS, Charset};
use crate::{Element, Result, Value};

pub fn setting(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let settings = &reader.data().context()?.settings;
    Ok(settings.get(given.text(0)?)?.clone())
}

pub fn config(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let (key, player) = (given.text(0)?, player(given, 1)?);
    let game = &reader.data().context()?.game;
    Ok(in_charset(
        game.config.get(key, player).unwrap_or(&Value::Null),
        game.charset,
    ))
}

pub fn whole_config(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let game = &reader.data().context()?.game;
    Ok(match game.config.values(given.text(0)?) {
        [] => Value::Null,
        [single] => in_charset(single, game.charset),
        values => values
            .iter()
            .map(|value| in_charset(value, game.charset))
            .collect(),
    })
}

/// The configuration is read before the settings that name the game's character set.
fn in_charset(value: &Value, charset: Charset) -> Value {
    match value.as_text() {
        Some(text) => charset
            .decode(&encoding_rs::WINDOWS_1252.encode(text).0)
            .into(),
        None => value.clone(),
    }
}

pub fn allied(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let game = &reader.data().context()?.game;
    Ok(game.are_allied(player(given, 0)?, player(given, 1)?).into())
}

pub fn grants(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let name = given.text(2)?;
    let Some(level) = ALLIANCE_LEVELS.iter().position(|known| *known == name) else {
        let finding = bad_argument(format!("an alliance has no level `{name}`"));
        return Err(finding.suggest(name, ALLIANCE_LEVELS).into());
    };
    let game = &reader.data().context()?.game;
    Ok(game
        .grants(player(given, 0)?, player(given, 1)?, level)
        .into())
}

/// Rhai's `sort` calls a closure for each comparison, which is slow.
pub fn sorted(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let elements: Vec<&Element> = given.get(0, "a list of elements", |value| {
        value.as_list()?.iter().map(Value::as_element).collect()
    })?;
    let mut keyed = Vec::new();
    for element in elements {
        let key = reader.get(element, given.text(1)?)?;
        let parts = key.as_list().unwrap_or(std::slice::from_ref(&key));
        let numbers: Option<Vec<f64>> = parts.iter().map(Value::as_number).collect();
        let Some(numbers) = numbers else {
            let message = "`qvs.sorted` needs a field that is a number or a list of numbers";
            return Err(bad_argument(message).into());
        };
        keyed.push((numbers, element));
    }
    keyed.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    Ok(keyed
        .into_iter()
        .map(|(_, element)| element.clone())
        .collect())
}
