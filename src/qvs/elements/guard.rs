//! Keeps scripts from making an invalid game. Nothing is clamped: a transaction that would make one
//! is an error.

use std::ops::RangeInclusive;

use super::to_world::{KEPT, is_supplied};
use crate::plugin::{Changed, Stored};
use crate::qvs::phost::{CARGO, Charset, Game, MOST_EXPERIENCE, Table};
use crate::qvs::storage::state::DEFAULT_PRIORITY;
use crate::{Change, Diagnostic, InputType, Result, Value, Write};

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
    let problem = match &write.change {
        Change::Set { key, .. } if is_writable(framework, key) => return Ok(()),
        Change::Set { key, .. } if framework == "ship" && key == "owner" => {
            "a ship's `owner` can only be read, and is changed with `qvs.give`".to_owned()
        }
        Change::EffectAdd { .. } | Change::EffectRemove { .. } => return Ok(()),
        Change::Set { key, .. } | Change::ListAdd { key, .. } | Change::ListRemove { key, .. } => {
            format!("a {framework}'s `{key}` can only be read")
        }
        Change::Create { .. } | Change::Delete => format!(
            "a {framework} comes and goes only through the `qvs` primitives, such as `qvs.remove`"
        ),
        Change::Timer { .. } | Change::Time { .. } | Change::CombatJoin { .. } => {
            "a duration, the clock or a fight would be lost at the end of the turn".to_owned()
        }
        _ => format!("a {framework}'s rows, levels and picks would be lost at the end of the turn"),
    };
    Err(Diagnostic::error("qvs.read-only", problem).into())
}

fn is_writable(framework: &str, key: &str) -> bool {
    if framework == "ship" && ["priority", "recycle", "experience"].contains(&key) {
        return true;
    }
    match Table::named(framework).and_then(|table| table.field(key)) {
        Some(field) => field.range.is_some(),
        None => !is_supplied(framework, key),
    }
}

/// Refuses the values that the game's files could not hold, or that PHost would stumble over.
pub fn verify(game: &Game, changed: &Changed<'_>) -> Result<()> {
    let before = |key: &str| changed.before(key).as_integer().unwrap_or(0);
    verify_keys(game, changed.now(), Some(&before), changed.keys())
}

/// The same for an element that a primitive has just made.
pub fn verify_new(game: &Game, new: Stored<'_>) -> Result<()> {
    let fields = Table::named(new.element().framework()).map_or(&[][..], Table::fields);
    let mut keys: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
    keys.push("experience");
    verify_keys(game, new, None, keys)
}

fn verify_keys(
    game: &Game,
    now: Stored<'_>,
    before: Option<Integers<'_>>,
    keys: Vec<&str>,
) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    let of_a_field = keys
        .iter()
        .find_map(|key| field_problem(game, now, key, before.map(|before| before(key))));
    let Some(problem) = of_a_field.or_else(|| record_problem(game, now, before)) else {
        return Ok(());
    };
    let (framework, id) = (now.element().framework(), now.element().id());
    let message = format!("this would leave {framework} {id} with {problem}");
    Err(Diagnostic::error("qvs.range", message).into())
}

/// A value that was out of range already may stay so, as long as it gets no worse.
fn range_problem(
    what: &str,
    old: Option<i64>,
    new: i64,
    range: &RangeInclusive<i64>,
) -> Option<String> {
    let (least, most) = (*range.start(), *range.end());
    let old = old.unwrap_or(least);
    let is_fine = (old.min(least)..=old.max(most)).contains(&new);
    (!is_fine).then(|| format!("{new} as its {what}, outside {least} to {most}"))
}

fn field_problem(game: &Game, now: Stored<'_>, key: &str, old: Option<i64>) -> Option<String> {
    let (framework, value) = (now.element().framework(), now.get(key));
    match (framework, key) {
        ("ship" | "planet", KEPT) => return kept_problem(value, 16 << 10),
        (_, KEPT) => return kept_problem(value, 1 << 20),
        ("ship", "priority") if now.integer(key) == DEFAULT_PRIORITY => return None,
        ("ship", "priority") => {
            let allowed = 1..=game.config.ship_limit().max(500);
            return range_problem("`priority`", None, now.integer(key), &allowed);
        }
        ("ship", "experience") if game.is_version_3() && now.integer(key) != 0 => {
            return Some("`experience`, which PHost 3 does not have".to_owned());
        }
        ("ship", "experience") => {
            let allowed = 0..=MOST_EXPERIENCE.into();
            return range_problem("`experience`", None, now.integer(key), &allowed);
        }
        _ => {}
    }
    let table = Table::named(framework)?;
    let field = table.field(key)?;
    let range = field.range.clone()?;
    let misfit = || Some(format!("{} as its `{key}`", value.kind()));
    match field.value_type() {
        InputType::Text => text_problem(key, value, &range, game.charset),
        InputType::Boolean => value.as_bool().map_or_else(misfit, |_| None),
        InputType::Number => {
            let (least, most) = (*range.start(), *range.end());
            let fits = |number: f64| (least as f64..=most as f64).contains(&number);
            let is_fine = value.as_number().is_some_and(fits);
            (!is_fine).then(|| format!("{value} as its `{key}`, outside {least} to {most}"))
        }
        _ => {
            let Some(new) = value.as_integer() else {
                return misfit();
            };
            let ranges = [Some(range), narrower_range(game, now, table, key)];
            let mut ranges = ranges.iter().flatten();
            ranges.find_map(|range| range_problem(&format!("`{key}`"), old, new, range))
        }
    }
}

fn text_problem(
    key: &str,
    value: &Value,
    lengths: &RangeInclusive<i64>,
    charset: Charset,
) -> Option<String> {
    let printable = value
        .as_text()
        .filter(|text| !text.contains(char::is_control));
    if let Some(bytes) = printable.and_then(|text| charset.encode(text))
        && lengths.contains(&(bytes.len() as i64))
    {
        return None;
    }
    let (value, most) = (value.quoted(), lengths.end());
    Some(format!(
        "{value} as its `{key}`, which holds {most} characters of {}",
        charset.name()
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
        (Table::Ship | Table::Minefield, "x") => return Some(game.config.wraparound()?[0].clone()),
        (Table::Ship | Table::Minefield, "y") => return Some(game.config.wraparound()?[1].clone()),
        (Table::Base, "fighters") => configured("MaximumFightersOnBase"),
        (Table::Base, "defense") => configured("MaximumDefenseOnBase"),
        _ => return None,
    };
    Some(0..=most)
}

/// What is wrong with several fields at once, unless it was so before.
fn record_problem(game: &Game, record: Stored<'_>, before: Option<Integers<'_>>) -> Option<String> {
    let now = |key: &str| record.integer(key);
    let table = Table::named(record.element().framework())?;
    if table == Table::Ship {
        let hold = 0..=game.number(Table::Hull, now("hull_type"), "hold");
        let cargo = |ship: Integers<'_>| CARGO.map(ship).iter().sum();
        if let Some(problem) = range_problem("cargo", before.map(cargo), cargo(&now), &hold) {
            return Some(problem);
        }
    }
    if table == Table::Minefield {
        let limit = match record.get("web").as_bool() {
            Some(true) => "MaximumWebMinefieldRadius",
            _ => "MaximumMinefieldRadius",
        };
        let allowed = 0..=game.config.number(limit, now("owner")).pow(2);
        let old = before.map(|before| before("units"));
        let problem = range_problem("`units`", old, now("units"), &allowed)?;
        return Some(format!("{problem}, the square of `{limit}`"));
    }
    let mut taboos = TABOOS.iter().filter(|(own, ..)| *own == table);
    let (_, _, problem) =
        taboos.find(|(_, is_broken, _)| is_broken(&now) && !before.is_some_and(is_broken))?;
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
