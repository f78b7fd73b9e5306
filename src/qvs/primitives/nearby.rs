//! The primitives that find elements by their position.

use std::ops::RangeInclusive;

use super::arguments::{bad_argument, number_of};
use crate::plugin::{Arguments, Stored};
use crate::qvs::elements::context::{Reader, Transaction};
use crate::qvs::elements::positions::{PLACED, points_of};
use crate::qvs::phost::{Config, Table};
use crate::{Element, Result, Value};

pub fn planet_at(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let planets = &reader.data().context()?.planets;
    let Some(id) = planets.get(&[given.integer(0)?, given.integer(1)?]) else {
        return Ok(Value::Null);
    };
    let planet = reader.find("planet", &id.to_string())?;
    Ok(planet.map_or(Value::Null, Value::from))
}

pub fn distance(reader: &mut Reader<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let (from, to) = (position(reader, given, 0)?, position(reader, given, 1)?);
    let config = &reader.data().context()?.game.config;
    Ok(config.distance(from, to).into())
}

fn position(
    reader: &mut Reader<'_, '_>,
    given: Arguments<'_>,
    argument: usize,
) -> Result<[i64; 2]> {
    if let Some(element) = given.value(argument).as_element() {
        let axes = [reader.get(element, "x")?, reader.get(element, "y")?];
        return Ok(axes.map(|axis| axis.as_integer().unwrap_or(0)));
    }
    given.get(argument, "an element, or a map with `x` and `y`", |value| {
        let point = value.as_map()?;
        Some([point.get("x")?.as_integer()?, point.get("y")?.as_integer()?])
    })
}

pub fn ships_at(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let (x, y) = (given.integer(0)?, given.integer(1)?);
    let is_there = |ship: Stored<'_>| ship.integer("x") == x && ship.integer("y") == y;
    Ok(search(transaction, "ship", &[x..=x], is_there)?
        .into_iter()
        .collect())
}

pub fn within(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let kind = given.text(0)?;
    let centre = [given.integer(1)?, given.integer(2)?];
    let distance = given.get(3, "a number that is not negative", |value| {
        value.as_number().filter(|distance| *distance >= 0.0)
    })?;
    // A base is where its planet is.
    let framework = if kind == "base" { "planet" } else { kind };
    let points = points_of(framework);
    if points.is_empty() {
        let kinds = PLACED.iter().map(|(name, _)| *name).chain(["base"]);
        let finding = bad_argument(format!("`qvs.within` knows no `{kind}`"));
        return Err(finding.suggest(kind, kinds).into());
    }
    let config = &transaction.data().context()?.game.config;
    let sign_of_life = Table::named(framework).and_then(Table::sign_of_life);
    let is_near = |element: Stored<'_>| {
        let mut points = points
            .iter()
            .map(|keys| keys.map(|key| element.integer(key)));
        points.any(|point| config.distance(centre, point) <= distance)
            && sign_of_life.is_none_or(|key| element.integer(key) != 0)
    };
    let strips = strips(config, centre[0], distance as i64);
    let found = search(transaction, framework, &strips, is_near)?.into_iter();
    if kind == "base" {
        return Ok(found
            .filter_map(|planet| transaction.find("base", planet.id()))
            .collect());
    }
    Ok(found.collect())
}

/// The ranges of `x` that lie within reach, on this side of a wrapped edge and beyond it.
fn strips(config: &Config, x: i64, reach: i64) -> Vec<RangeInclusive<i64>> {
    let Some([xs, _]) = config.wraparound() else {
        return vec![x.saturating_sub(reach)..=x.saturating_add(reach)];
    };
    let (left, right) = (*xs.start(), *xs.end());
    let width = right - left + 1;
    let x = left + (x.rem_euclid(width) - left).rem_euclid(width);
    let reach = reach.min(width);
    let copies = [x - width, x, x + width].map(|x| (x - reach).max(left)..=(x + reach).min(right));
    // What lies outside the rectangle may be near any place in it.
    let outside = [i64::MIN..=left - 1, right + 1..=i64::MAX];
    copies.into_iter().chain(outside).collect()
}

/// The living elements in these strips that `fits` accepts, by id.
fn search(
    transaction: &mut Transaction<'_, '_>,
    framework: &str,
    strips: &[RangeInclusive<i64>],
    fits: impl Fn(Stored<'_>) -> bool,
) -> Result<Vec<Element>> {
    let positions = &transaction.data().context()?.positions;
    let mut found = Vec::new();
    for strip in strips {
        found.extend(positions.candidates(framework, strip.clone()));
    }
    transaction.charge(20 + found.len() / 8)?;
    found.retain(|element| transaction.stored(element).is_ok_and(&fits));
    found.sort_by_cached_key(|element| (number_of(element), element.id().to_owned()));
    found.dedup();
    Ok(found)
}
