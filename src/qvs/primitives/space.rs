//! Making minefields, wormholes and Ufos.

use std::collections::BTreeSet;

use super::arguments::{Keys, bad_argument};
use crate::plugin::{Arguments, UNEXPLAINED};
use crate::qvs::elements::context::Transaction;
use crate::qvs::elements::guard;
use crate::qvs::elements::to_world::add_object;
use crate::qvs::phost::{PLAYERS, Table};
use crate::{Error, Result, Value};

/// It marks a Ufo or an object as one of QVS. No other add-on has been given this number.
pub const TYPE_CODE: i64 = 0x5156;

pub fn no_slot() -> Error {
    Error::refuse("NO_SLOT", UNEXPLAINED)
}

fn keys_of(table: Table, primitive: &str, given: Arguments<'_>) -> Result<Keys> {
    let known: Vec<&str> = table
        .fields()
        .iter()
        .map(|field| field.name.as_str())
        .collect();
    Keys::new(primitive, given.map(0)?, &known)
}

pub fn lay_minefield(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let config = &transaction.data().context()?.game.config;
    let mut keys = keys_of(Table::Minefield, "qvs.lay_minefield", given)?;
    keys.default("web", false);
    let owner = keys.integer("owner", PLAYERS)?;
    let is_web = keys.get("web", "true or false", Value::as_bool)?;
    if !config.flag("AllowMinefields") || (is_web && !config.flag("AllowWebMines")) {
        return Err(Error::refuse("NOT_ALLOWED", UNEXPLAINED));
    }
    let fields = transaction.all_stored("minefield").into_iter();
    let own = fields.filter(|field| field.integer("owner") == owner && field.integer("units") != 0);
    if own.count() as i64 >= config.number("MaximumMinefieldsPerPlayer", owner) {
        return Err(no_slot());
    }
    let id = lowest_free_id(
        transaction,
        Table::Minefield,
        config.number("NumMinefields", 1),
    )?;
    create(transaction, Table::Minefield, id, keys)
}

pub fn create_ufo(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let config = &transaction.data().context()?.game.config;
    let mut keys = keys_of(Table::Ufo, "qvs.create_ufo", given)?;
    for key in ["info1", "info2"] {
        keys.default(key, "");
    }
    let numbers = [
        ("colour", 15),
        ("speed", 0),
        ("heading", -1),
        ("planet_range", 5000),
        ("ship_range", 5000),
        ("radius", 5),
        ("type_code", TYPE_CODE),
    ];
    for (key, value) in numbers {
        keys.default(key, value);
    }
    // PHost shows its wormholes in the slots from here on.
    let last = if config.flag("AllowWormholes") {
        config.number("WormholeUFOsStartAt", 1) - 1
    } else {
        i64::MAX
    };
    let id = lowest_free_id(transaction, Table::Ufo, last)?;
    create(transaction, Table::Ufo, id, keys)
}

pub fn create_wormhole(
    transaction: &mut Transaction<'_, '_>,
    given: Arguments<'_>,
) -> Result<Value> {
    let game = &transaction.data().context()?.game;
    let mut keys = keys_of(Table::Wormhole, "qvs.create_wormhole", given)?;
    keys.default("instability", 0.0);
    for end in ["start", "end"] {
        for axis in ["x", "y"] {
            let position = keys.integer(&format!("{end}_{axis}"), 0..=10_000)?;
            keys.default(&format!("{end}_waypoint_{axis}"), position);
        }
    }
    let id = lowest_free_id(
        transaction,
        Table::Wormhole,
        game.last_object_id(Table::Wormhole),
    )?;
    create(transaction, Table::Wormhole, id, keys)
}

/// A script that has emptied an object has freed its id.
fn lowest_free_id(transaction: &mut Transaction<'_, '_>, table: Table, last: i64) -> Result<i64> {
    let game = &transaction.data().context()?.game;
    let sign = table.sign_of_life().unwrap_or_default();
    let objects = transaction.all_stored(table.name()).into_iter();
    let taken: BTreeSet<i64> = objects
        .filter(|object| object.integer(sign) != 0)
        .map(|object| object.integer("id"))
        .collect();
    transaction.charge(100 + taken.len())?;
    let mut ids = 1..=last.min(game.last_object_id(table));
    let id = ids.find(|id| !taken.contains(id)).ok_or_else(no_slot)?;
    if let Some(emptied) = transaction.find(table.name(), &id.to_string()) {
        transaction.delete(&emptied)?;
    }
    Ok(id)
}

fn create(
    transaction: &mut Transaction<'_, '_>,
    table: Table,
    id: i64,
    keys: Keys,
) -> Result<Value> {
    let context = transaction.data().context()?;
    let name = table.name();
    if !context.space.contains(&table) {
        let message = format!("the framework `{name}` is this project's own, and not that of QVS");
        return Err(bad_argument(message).into());
    }
    let mut record = table.blank_record();
    for field in table.fields() {
        keys.write(field, &mut record, context.game.charset)?;
    }
    let sign = table.sign_of_life().unwrap_or_default();
    keys.get(sign, "other than 0", |value| {
        value.as_integer().filter(|it| *it != 0)
    })?;
    let element = add_object(transaction, table, id, &record)?;
    guard::verify_new(&context.game, transaction.stored(&element)?)?;
    Ok(element.into())
}
