//! Making ships, and giving them to other players.

use super::arguments::{Keys, element_of, number_of, player};
use super::slots::{cancel_clones_naming, free_ids, occupy};
use super::space::no_slot;
use crate::plugin::Arguments;
use crate::qvs::elements::context::Transaction;
use crate::qvs::elements::guard;
use crate::qvs::phost::{MOST_EXPERIENCE, PLAYERS, ShipImage, Table};
use crate::qvs::storage::state::{DEFAULT_PRIORITY, Note};
use crate::{Result, Value};

pub fn create(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let game = &transaction.data().context()?.game;
    let writable = Table::Ship
        .fields()
        .iter()
        .filter(|field| field.range.is_some());
    let mut known: Vec<&str> = writable.map(|field| field.name.as_str()).collect();
    known.extend(["owner", "hull_type", "experience"]);
    let mut keys = Keys::new("qvs.create_ship", given.map(0)?, &known)?;
    let owner = keys.integer("owner", PLAYERS)?;
    let hull = keys.integer("hull_type", 1..=game.count(Table::Hull))?;
    for axis in ["x", "y"] {
        keys.integer(axis, 1..=10_000)?;
    }
    let Some(&id) = free_ids(transaction)?.first() else {
        return Err(no_slot());
    };

    keys.default("id", id);
    keys.default("name", format!("{:.20}", game.hull_name(hull)).trim_end());
    keys.default("friendly_code", format!("{id:03}"));
    keys.default("engine_type", 1);
    keys.default("experience", 0);
    for key in ["crew", "bays"] {
        keys.default(key, game.number(Table::Hull, hull, key));
    }
    let mut image = ShipImage::new(Table::Ship.blank_record());
    for field in Table::Ship
        .fields()
        .iter()
        .filter(|field| keys.has(&field.name))
    {
        keys.write(field, &mut image.record, game.charset)?;
    }
    image.experience = keys.integer("experience", 0..=MOST_EXPERIENCE.into())? as u32;
    image.forbids_remote_control = game.forbids_remote_control(owner);
    let ship = occupy(transaction, image, Note::default(), game.turn())?;
    guard::verify_new(game, transaction.stored(&ship)?)?;
    Ok(ship.into())
}

pub fn give(transaction: &mut Transaction<'_, '_>, given: Arguments<'_>) -> Result<Value> {
    let (ship, receiver) = (element_of(given, 0, "ship")?, player(given, 1)?);
    let fields = transaction.stored(ship)?;
    let (giver, enemy) = (fields.integer("owner"), fields.integer("enemy"));
    if giver == receiver {
        return Ok(Value::Null);
    }
    transaction.charge(500)?;
    cancel_clones_naming(transaction, number_of(ship))?;
    if let Some(giver) = transaction.find("player", &giver.to_string()) {
        transaction.remove_entry(&giver, "ships", ship)?;
    }
    if let Some(receiver) = transaction.find("player", &receiver.to_string()) {
        transaction.add_entry(&receiver, "ships", ship)?;
    }
    transaction.set(ship, "owner", receiver)?;
    if enemy == receiver {
        transaction.set(ship, "enemy", 0)?;
    }
    // The giver must not decide that the receiver's ship is taken apart.
    transaction.set(ship, "priority", DEFAULT_PRIORITY)?;
    transaction.set(ship, "recycle", false)?;
    Ok(Value::Null)
}
