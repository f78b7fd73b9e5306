//! Ships leaving and taking slots: removing, swapping out and in, and granting builds.

use super::arguments::number_of;
use crate::plugin::Stored;
use crate::qvs::elements::context::{Outcome, Transaction};
use crate::qvs::elements::guard;
use crate::qvs::elements::to_game::{note, patch};
use crate::qvs::elements::to_world::{SEEKS_SOURCE, add_ship, add_stored, image_key};
use crate::qvs::phost::{ShipImage, Table};
use crate::qvs::storage::state::{Note, StoredShip};
use crate::{Diagnostic, Element, Result, Value};

/// A mission's parameters, which may name ships.
const PARAMETERS: [&str; 2] = ["intercept", "tow"];

fn not_possible(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("qvs.slots", message)
}

/// What the plugin's state has of a stored ship, or of a ship that has come back in this turn.
fn image_of(transaction: &mut Transaction<'_, '_>, ship: &Element) -> Result<Option<StoredShip>> {
    Ok(StoredShip::from_value(
        &transaction.state(&image_key(ship))?,
    ))
}

/// The id that a ship has or had, also if it is stored or gone.
pub fn ship_id(transaction: &mut Transaction<'_, '_>, ship: &Element) -> i64 {
    if let Ok(id) = ship.id().parse() {
        return id;
    }
    match image_of(transaction, ship) {
        Ok(Some(stored)) => stored.mark().id,
        _ => 0,
    }
}

/// The living elements of a framework that have this integer under a key.
fn having(
    transaction: &Transaction<'_, '_>,
    framework: &str,
    key: &str,
    wanted: i64,
) -> Vec<Element> {
    let all = transaction.all_stored(framework).into_iter();
    let matching = all.filter(|stored| stored.get(key).as_integer() == Some(wanted));
    matching.map(|stored| stored.element().clone()).collect()
}

/// The empty slots that the limit allows, rising.
fn empty_slots(transaction: &mut Transaction<'_, '_>) -> Result<Vec<i64>> {
    transaction.charge(100)?;
    let context = transaction.data().context()?;
    let limit = context.game.config.ship_limit();
    let mut is_taken = vec![false; limit as usize + 1];
    let ships = transaction.all_stored("ship").into_iter();
    let ids = ships.map(|ship| number_of(ship.element()));
    for id in ids.chain(context.reserved_slots.iter().copied()) {
        if let Some(slot) = is_taken.get_mut(id as usize) {
            *slot = true;
        }
    }
    Ok((1..=limit).filter(|&id| !is_taken[id as usize]).collect())
}

fn granted_builds(transaction: &Transaction<'_, '_>) -> Vec<Element> {
    let players = transaction.all_stored("player").into_iter();
    players
        .flat_map(|player| player.get("granted").elements().cloned())
        .collect()
}

/// The empty slots that no granted build will take.
pub fn count_free(transaction: &mut Transaction<'_, '_>) -> Result<usize> {
    let empty = empty_slots(transaction)?.len();
    Ok(empty.saturating_sub(granted_builds(transaction).len()))
}

/// The empty slots; none if granted builds will take them all.
pub fn free_ids(transaction: &mut Transaction<'_, '_>) -> Result<Vec<i64>> {
    let mut empty = empty_slots(transaction)?;
    if empty.len() <= granted_builds(transaction).len() {
        empty.clear();
    }
    Ok(empty)
}

/// Gives the empty slots.
fn require_free_slot(transaction: &mut Transaction<'_, '_>) -> Result<Vec<i64>> {
    let empty = free_ids(transaction)?;
    if empty.is_empty() {
        let finding = not_possible("no slot is free");
        return Err(finding.hint("`qvs.free_slots()` counts them").into());
    }
    Ok(empty)
}

/// Clears every order that names a ship's id.
fn clear_references(transaction: &mut Transaction<'_, '_>, id: i64) -> Result<()> {
    let context = transaction.data().context()?;
    let mut orders: Vec<(Element, &str)> = Vec::new();
    for ship in transaction.all_stored("ship") {
        for (position, key) in PARAMETERS.into_iter().enumerate() {
            if ship.integer(key) == id && context.references_of(ship.integer("mission"))[position] {
                orders.extend([
                    (ship.element().clone(), "mission"),
                    (ship.element().clone(), key),
                ]);
            }
        }
        if ship.integer("transfer_ship") == id {
            orders.push((ship.element().clone(), "transfer_ship"));
        }
    }
    for base in having(transaction, "base", "shipyard_ship", id) {
        orders.extend([(base.clone(), "shipyard_ship"), (base, "shipyard_action")]);
    }
    for (element, key) in orders {
        transaction.set(&element, key, 0)?;
    }
    cancel_clones_naming(transaction, id)
}

/// Cancels the clone orders that name a ship. Those that look for one at their base go by its owner.
pub fn cancel_clones_naming(transaction: &mut Transaction<'_, '_>, id: i64) -> Result<()> {
    for clone in having(transaction, "build", "source_id", id) {
        if !seeks_source(transaction.stored(&clone)?) {
            cancel_clone(transaction, &clone, id)?;
        }
    }
    Ok(())
}

fn seeks_source(build: Stored<'_>) -> bool {
    build.get(SEEKS_SOURCE).as_bool() == Some(true)
}

fn cancel_clone(transaction: &mut Transaction<'_, '_>, clone: &Element, source: i64) -> Result<()> {
    if granted_builds(transaction).contains(clone) {
        let message = format!("ship {source} is the source of a clone that has been granted");
        return Err(not_possible(message).into());
    }
    transaction.delete(clone)
}

/// The clone orders that name no ship, and find this one at their base.
fn clones_finding(transaction: &mut Transaction<'_, '_>, ship: &Element) -> Result<Vec<Element>> {
    let builds = transaction.all_stored("build").into_iter();
    let seeking: Vec<Element> = builds
        .filter(|build| seeks_source(*build))
        .map(|build| build.element().clone())
        .collect();
    let mut clones = Vec::new();
    for build in seeking {
        if transaction.get(&build, "source")?.as_element() == Some(ship) {
            clones.push(build);
        }
    }
    Ok(clones)
}

/// Frees a ship's slot, and gives its id.
fn take_out(transaction: &mut Transaction<'_, '_>, ship: &Element) -> Result<i64> {
    let id = transaction.stored(ship)?.integer("id");
    transaction.charge(500)?;
    let clones = clones_finding(transaction, ship)?;
    transaction.delete(ship)?;
    clear_references(transaction, id)?;
    for clone in clones {
        // Another ship at the base may serve as well.
        if transaction.get(&clone, "source")?.as_element().is_none() {
            cancel_clone(transaction, &clone, id)?;
        }
    }
    Ok(id)
}

pub fn remove(transaction: &mut Transaction<'_, '_>, ship: &Element) -> Result<()> {
    let id = take_out(transaction, ship)?;
    transaction
        .data()
        .context()?
        .report(transaction, Outcome::Removed(id));
    Ok(())
}

/// Gives the stored ship.
pub fn swap_out(transaction: &mut Transaction<'_, '_>, ship: &Element) -> Result<Element> {
    let context = transaction.data().context()?;
    // Once it is gone, the guard at the end of the transaction no longer sees it.
    guard::verify(&context.game, &transaction.changed(ship)?)?;
    let returned = image_of(transaction, ship)?;
    let fields = transaction.stored(ship)?;
    let mut image = match returned {
        Some(returned) => returned.image()?,
        None => context.game.image(fields.integer("id")),
    };
    let owner = Table::Ship.number(&image.record, "owner");
    if owner != fields.integer("owner") {
        image.forbids_remote_control = context.game.forbids_remote_control(fields.integer("owner"));
    }
    patch(Table::Ship, fields, &mut image.record, context.game.charset);
    image.experience = fields.integer("experience") as u32;
    let stored = StoredShip::new(image, note(fields), context.game.turn());
    let id = take_out(transaction, ship)?;
    context.report(transaction, Outcome::SwappedOut(id));
    add_stored(transaction, &stored)
}

/// Gives the ship, which has its old id if that is free.
pub fn swap_in(transaction: &mut Transaction<'_, '_>, element: &Element) -> Result<Element> {
    let context = transaction.data().context()?;
    transaction.stored(element)?;
    let stored = image_of(transaction, element)?;
    let stored = stored.ok_or_else(|| not_possible("this ship is not stored"))?;
    let empty = require_free_slot(transaction)?;
    let old_id = stored.mark().id;
    let id = if empty.contains(&old_id) {
        old_id
    } else {
        empty[0]
    };

    // The ships that its orders named may be others by now.
    let mut image = stored.image()?;
    let references = context.references_of(Table::Ship.number(&image.record, "mission"));
    for (key, names_a_ship) in PARAMETERS.into_iter().zip(references) {
        if names_a_ship {
            Table::Ship.set(&mut image.record, "mission", 0);
            Table::Ship.set(&mut image.record, key, 0);
        }
    }
    Table::Ship.set(&mut image.record, "transfer_ship", 0);
    Table::Ship.set(&mut image.record, "id", id);

    transaction.delete(element)?;
    context.report(transaction, Outcome::SwappedIn(id));
    occupy(transaction, image, stored.note, stored.since_turn)
}

/// Puts a ship into the empty slot that its record names.
pub fn occupy(
    transaction: &mut Transaction<'_, '_>,
    image: ShipImage,
    note: Note,
    since_turn: i64,
) -> Result<Element> {
    // Orders may still name a ship that died in this slot, and PHost cannot notice once it is refilled.
    clear_references(transaction, Table::Ship.number(&image.record, "id"))?;
    let ship = add_ship(transaction, &image.record, image.experience, false, &note)?;
    let arrived = StoredShip::new(image, note, since_turn);
    transaction.set_state(&image_key(&ship), Value::from(&arrived))?;
    Ok(ship)
}

pub fn grant(transaction: &mut Transaction<'_, '_>, build: &Element) -> Result<()> {
    if !transaction.data().context()?.shares_slots() {
        let message = "builds are only granted in the main run, and only if `sharing` is on";
        return Err(not_possible(message).into());
    }
    let fields = transaction.stored(build)?;
    let (owner, base) = (fields.integer("owner"), fields.integer("base_id"));
    require_free_slot(transaction)?;
    let owner = transaction.find("player", &owner.to_string());
    let Some(owner) = owner.filter(|_| !granted_builds(transaction).contains(build)) else {
        return Err(not_possible("this build has been granted already, or has no owner").into());
    };
    let outcome = Outcome::Granted(build.id().parse().unwrap_or_default(), base);
    transaction.data().context()?.report(transaction, outcome);
    transaction.add_entry(&owner, "granted", build)
}
