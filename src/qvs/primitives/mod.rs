//! The `qvs` functions that scripts call, and those of them that only look.

use std::cmp::Ordering;

use super::context::{Data, Outcome, Transaction};
use super::phost::Config;
use super::slots;
use crate::plugin::{self, Arguments, Primitive};
use crate::{Diagnostic, Element, Result, Value};

type Reader<'r, 'w> = plugin::Reader<'r, 'w, Data>;

pub fn all() -> Vec<Primitive<Data>> {
    vec![
        Primitive::pure("setting", &["name"], setting)
            .describe("A value from `qvs.json`, or its default."),
        Primitive::pure("config", &["key", "player"], config)
            .describe("A value from `pconfig.src`."),
        Primitive::pure("planet_at", &["x", "y"], planet_at).describe("The planet there, or `()`."),
        Primitive::pure("distance", &["a", "b"], distance)
            .describe("Between two elements, across the map's edge if it wraps."),
        Primitive::pure("sorted", &["elements", "field"], sorted)
            .describe("By rising value. Equal ones keep their order."),
        // These two change nothing, but a cached field could not follow all that they look at.
        Primitive::impure("ships_at", &["x", "y"], ships_at).describe("The ships there, by id."),
        Primitive::impure("free_slots", &[], |transaction, _| {
            Ok((slots::count_free(transaction)? as i64).into())
        })
        .describe("The number of ship slots that are free."),
        Primitive::impure("remove", &["ship"], |transaction, given| {
            slots::remove(transaction, element_of(given, 0, "ship")?)?;
            Ok(Value::Null)
        })
        .describe("Destroys a ship."),
        Primitive::impure("swap_out", &["ship"], |transaction, given| {
            slots::swap_out(transaction, element_of(given, 0, "ship")?).map(Value::from)
        })
        .describe("Stores a ship, which frees its slot."),
        Primitive::impure("swap_in", &["stored"], |transaction, given| {
            slots::swap_in(transaction, element_of(given, 0, "stored_ship")?).map(Value::from)
        })
        .describe("Brings a stored ship back."),
        Primitive::impure("grant", &["build"], |transaction, given| {
            slots::grant(transaction, element_of(given, 0, "build")?)?;
            Ok(Value::Null)
        })
        .describe("Gives a build order a free slot."),
        Primitive::impure("tell", &["player", "name", "values"], tell)
            .describe("Sends a message in the player's language."),
    ]
}

fn element_of<'a>(given: Arguments<'a>, position: usize, framework: &str) -> Result<&'a Element> {
    given.get(position, &format!("a {framework}"), |value| {
        value
            .as_element()
            .filter(|element| element.framework() == framework)
    })
}

/// A player's element has the player's number as its id.
fn player(given: Arguments<'_>, position: usize) -> Result<i64> {
    Ok(element_of(given, position, "player")?
        .id()
        .parse()
        .unwrap_or(0))
}

fn setting(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    Ok(reader
        .data()
        .context()?
        .settings
        .get(given.text(0)?)?
        .clone())
}

fn config(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let (key, player) = (given.text(0)?, player(given, 1)?);
    let Some(value) = reader.data().context()?.game.config.get(key, player) else {
        let message = format!("QVS does not read `{key}` from `pconfig.src`");
        let finding = Diagnostic::error("reference.setting", message);
        return Err(finding.suggest(key, Config::keys()).into());
    };
    Ok(value.clone())
}

fn planet_at(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let planets = &reader.data().context()?.planets;
    let Some(id) = planets.get(&[given.integer(0)?, given.integer(1)?]) else {
        return Ok(Value::Null);
    };
    let planet = reader.find("planet", &id.to_string())?;
    Ok(planet.map_or(Value::Null, Value::from))
}

fn distance(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let mut position_of = |argument| -> Result<[i64; 2]> {
        let element = given.element(argument)?;
        let axes = [reader.get(element, "x")?, reader.get(element, "y")?];
        Ok(axes.map(|axis| axis.as_integer().unwrap_or(0)))
    };
    let (from, to) = (position_of(0)?, position_of(1)?);
    Ok(reader
        .data()
        .context()?
        .game
        .config
        .distance(from, to)
        .into())
}

/// Rhai's `sort` calls a closure for each comparison, which is slow.
fn sorted(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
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
            return Err(Diagnostic::error("script.arguments", message).into());
        };
        keyed.push((numbers, element));
    }
    keyed.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    Ok(keyed
        .into_iter()
        .map(|(_, element)| element.clone())
        .collect())
}

fn ships_at(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let (x, y) = (given.integer(0)?, given.integer(1)?);
    transaction.charge(100)?;
    let mut ships = transaction.all_stored("ship");
    ships.retain(|ship| ship.integer("x") == x && ship.integer("y") == y);
    ships.sort_by_key(|ship| ship.integer("id"));
    Ok(ships.iter().map(|ship| ship.element().clone()).collect())
}

fn tell(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let context = transaction.data().context()?;
    let values = given.map(2)?;
    let mut event = context.message(transaction, player(given, 0)?, given.text(1)?, values)?;
    transaction.charge(100 + event.text.len())?;
    if let Some(ship) = values.get("ship").and_then(Value::as_element) {
        event.ship = Some(slots::ship_id(transaction, ship));
    }
    context.report(transaction, Outcome::Told(event));
    Ok(Value::Null)
}
