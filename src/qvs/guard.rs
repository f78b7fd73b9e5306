//! Keeps scripts from making an invalid game. Nothing is clamped: a transaction that would make one
//! is an error.

use std::ops::RangeInclusive;

use super::phost::{Game, Table, encode_text};
use super::state::DEFAULT_PRIORITY;
use super::to_world::{FRAMEWORKS, KEPT, is_supplied};
use crate::plugin::{Changed, Stored};
use crate::{Change, Diagnostic, Result, Value, Write};

const IN_THE_HOLD: [&str; 6] = [
    "tritanium",
    "duranium",
    "molybdenum",
    "supplies",
    "clans",
    "ammo",
];

/// An element's stored integers, before a transaction or after it.
type Integers<'a> = &'a dyn Fn(&str) -> i64;

/// What a record of a table must not become, and how to say that it has.
type Taboo = (Table, fn(Integers<'_>) -> bool, &'static str);

const TABOOS: [Taboo; 5] = [
    (
        Table::Ship,
        |ship| {
            ship("ammo") > 0 && ship("bays") == 0 && ship("launchers") * ship("torpedo_type") == 0
        },
        "`ammo`, but nothing to fire it",
    ),
    (
        Table::Planet,
        |planet| planet("owner") != 0 && planet("clans") == 0,
        "an owner, but no clans",
    ),
    (
        Table::Planet,
        |planet| planet("owner") == 0 && planet("clans") > 0,
        "clans, but no owner",
    ),
    (
        Table::Planet,
        |planet| planet("natives") > 0 && planet("native_race") == 0,
        "natives, but no `native_race`",
    ),
    (
        Table::Planet,
        |planet| {
            let traces = ["native_race", "native_government", "native_tax"];
            planet("natives") == 0 && traces.map(planet) != [0; 3]
        },
        "no natives, but a `native_race`, `native_government` or `native_tax`",
    ),
];

/// Refuses the writes that the game's files could not hold.
pub fn permit(write: &Write) -> Result<()> {
    let framework = write.element.framework();
    if !FRAMEWORKS.contains(&framework) {
        return Ok(());
    }
    let problem = match &write.change {
        Change::Set { key, .. } if is_writable(framework, key) => return Ok(()),
        Change::EffectAdd { .. } | Change::EffectRemove { .. } => return Ok(()),
        Change::Set { key, .. } | Change::ListAdd { key, .. } | Change::ListRemove { key, .. } => {
            format!("a {framework}'s `{key}` can only be read")
        }
        Change::Create { .. } | Change::Delete => format!(
            "a {framework} comes and goes only through the `qvs` primitives, such as `qvs.remove`"
        ),
        _ => format!("a {framework}'s rows, levels and picks would be lost at the end of the turn"),
    };
    Err(Diagnostic::error("qvs.read-only", problem).into())
}

fn is_writable(framework: &str, key: &str) -> bool {
    if framework == "ship" && ["priority", "recycle"].contains(&key) {
        return true;
    }
    match Table::named(framework).and_then(|table| table.field(key)) {
        Some(field) => field.range.is_some(),
        None => !is_supplied(framework, key),
    }
}

/// Refuses the values that the game's files could not hold, or that PHost would stumble over.
pub fn verify(game: &Game, changed: &Changed<'_>) -> Result<()> {
    let keys = changed.keys();
    if keys.is_empty() {
        return Ok(());
    }
    let of_a_field = keys
        .iter()
        .find_map(|key| field_problem(game, changed, key));
    let Some(problem) = of_a_field.or_else(|| record_problem(game, changed)) else {
        return Ok(());
    };
    let element = changed.now().element();
    let (framework, id) = (element.framework(), element.id());
    let message = format!("this would leave {framework} {id} with {problem}");
    Err(Diagnostic::error("qvs.range", message).into())
}

/// A value that was out of range already may stay so, as long as it gets no worse.
fn range_problem(what: &str, old: i64, new: i64, range: &RangeInclusive<i64>) -> Option<String> {
    let (least, most) = (*range.start(), *range.end());
    let is_fine = (old.min(least)..=old.max(most)).contains(&new);
    (!is_fine).then(|| format!("{new} as its {what}, outside {least} to {most}"))
}

fn field_problem(game: &Game, changed: &Changed<'_>, key: &str) -> Option<String> {
    let now = changed.now();
    let (framework, value) = (now.element().framework(), now.get(key));
    match (framework, key) {
        ("ship" | "planet", KEPT) => return kept_problem(value, 16 << 10),
        (_, KEPT) if FRAMEWORKS.contains(&framework) => return kept_problem(value, 1 << 20),
        ("ship", "priority") if now.integer(key) == DEFAULT_PRIORITY => return None,
        ("ship", "priority") => {
            let allowed = 1..=game.config.ship_limit().max(500);
            return range_problem("`priority`", 1, now.integer(key), &allowed);
        }
        _ => {}
    }
    let table = Table::named(framework)?;
    let field = table.field(key)?;
    let range = field.range.clone()?;
    if field.is_text() {
        return text_problem(key, value, &range);
    }
    let Some(new) = value.as_integer() else {
        return Some(format!("{} as its `{key}`", value.kind()));
    };
    let old = changed.before(key).as_integer().unwrap_or(0);
    let ranges = [Some(range), narrower_range(game, now, table, key)];
    ranges
        .iter()
        .flatten()
        .find_map(|range| range_problem(&format!("`{key}`"), old, new, range))
}

fn text_problem(key: &str, value: &Value, lengths: &RangeInclusive<i64>) -> Option<String> {
    let printable = value
        .as_text()
        .filter(|text| !text.contains(char::is_control));
    if let Some(bytes) = printable.and_then(encode_text)
        && lengths.contains(&(bytes.len() as i64))
    {
        return None;
    }
    let (value, most) = (value.quoted(), lengths.end());
    Some(format!(
        "{value} as its `{key}`, which holds {most} characters of code page 437"
    ))
}

/// A range that depends on the hull or on the game's configuration.
fn narrower_range(
    game: &Game,
    record: Stored<'_>,
    table: Table,
    key: &str,
) -> Option<RangeInclusive<i64>> {
    let of_hull = |limit| game.number(Table::Hull, record.integer("hull_type"), limit);
    let configured = |limit| game.config.number(limit, record.integer("owner"));
    let most = match (table, key) {
        (Table::Ship, "fuel") => of_hull("tank"),
        (Table::Ship, "crew") => of_hull("crew"),
        (Table::Ship, "beams") => of_hull("max_beams"),
        (Table::Ship, "launchers") => of_hull("max_launchers"),
        (Table::Ship, "x") => return Some(game.config.wraparound()?[0].clone()),
        (Table::Ship, "y") => return Some(game.config.wraparound()?[1].clone()),
        (Table::Base, "fighters") => configured("MaximumFightersOnBase"),
        (Table::Base, "defense") => configured("MaximumDefenseOnBase"),
        _ => return None,
    };
    Some(0..=most)
}

/// What is wrong with several fields at once, unless it was so before.
fn record_problem(game: &Game, changed: &Changed<'_>) -> Option<String> {
    let now = |key: &str| changed.now().integer(key);
    let before = |key: &str| changed.before(key).as_integer().unwrap_or(0);
    let table = Table::named(changed.now().element().framework())?;
    if table == Table::Ship {
        let hold = 0..=game.number(Table::Hull, now("hull_type"), "hold");
        let cargo = |ship: Integers<'_>| IN_THE_HOLD.map(ship).iter().sum();
        if let Some(problem) = range_problem("cargo", cargo(&before), cargo(&now), &hold) {
            return Some(problem);
        }
    }
    let mut taboos = TABOOS.iter().filter(|(own, ..)| *own == table);
    let (_, _, problem) =
        taboos.find(|(_, is_broken, _)| is_broken(&now) && !is_broken(&before))?;
    Some((*problem).to_owned())
}

fn kept_problem(kept: &Value, most_bytes: usize) -> Option<String> {
    if holds_element(kept) {
        let problem = "an element in `kept`, which would not outlast the turn: keep its id";
        return Some(problem.to_owned());
    }
    (kept.quoted().len() > most_bytes).then(|| format!("more than {most_bytes} bytes in `kept`"))
}

fn holds_element(value: &Value) -> bool {
    match value {
        Value::Element(_) => true,
        Value::List(items) => items.iter().any(holds_element),
        Value::Map(map) => map.values().any(holds_element),
        _ => false,
    }
}
