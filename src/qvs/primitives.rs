//! The `qvs` functions that scripts call.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::session::{Deed, Session};
use super::state::StoredShip;
use super::to_game::{note, patch};
use super::to_world::{add_ship, add_stored};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::{Arguments, Machine, Parameter, Primitive, effectful, pure};
use crate::engine::state::{Change, Record};
use crate::qvs::phost::{Config, Table};
use crate::value::{Element, Value};

pub const PRIMITIVES: &[Primitive] = {
    use Parameter::Other;
    &[
        pure("qvs.setting", &[Other], |machine, given| {
            Ok(Session::of(machine)?.settings.get(given.text(0)?)?.clone())
        })
        .doc("name", "A value from `qvs.json`, or its default."),
        pure("qvs.config", &[Other, Other], config)
            .doc("key, player", "A value from `pconfig.src`."),
        pure("qvs.planet_at", &[Other, Other], planet_at).doc("x, y", "The planet there, or `()`."),
        pure("qvs.distance", &[Other, Other], distance).doc(
            "a, b",
            "Between two elements, across the map's edge if it wraps.",
        ),
        pure("qvs.sorted", &[Other, Other], sorted).doc(
            "elements, field",
            "By rising value. Equal ones keep their order.",
        ),
        // These two change nothing, but a cached field could not follow all that they look at.
        effectful("qvs.ships_at", &[Other, Other], ships_at).doc("x, y", "The ships there, by id."),
        effectful("qvs.free_slots", &[], |machine, _| {
            Ok((free_ids(machine)?
                .len()
                .saturating_sub(granted(machine).count()) as i64)
                .into())
        })
        .doc("", "The number of ship slots that are free."),
        effectful("qvs.remove", &[Other], remove).doc("ship", "Destroys a ship."),
        effectful("qvs.swap_out", &[Other], swap_out)
            .doc("ship", "Stores a ship, which frees its slot."),
        effectful("qvs.swap_in", &[Other], swap_in).doc("stored", "Brings a stored ship back."),
        effectful("qvs.grant", &[Other], grant).doc("build", "Gives a build order a free slot."),
        effectful("qvs.tell", &[Other, Other, Other], tell).doc(
            "player, name, values",
            "Sends a message in the player's language.",
        ),
    ]
};

const PARAMETERS: [&str; 2] = ["intercept", "tow"];

fn of_framework<'a>(
    given: Arguments<'a>,
    index: usize,
    framework: &str,
) -> Result<&'a Element, Diagnostic> {
    given.get(index, &format!("a {framework}"), |value| {
        value
            .as_element()
            .filter(|element| element.framework() == framework)
    })
}

fn position(given: Arguments<'_>) -> Result<[i64; 2], Diagnostic> {
    Ok([
        given.get(0, "an integer", Value::as_integer)?,
        given.get(1, "an integer", Value::as_integer)?,
    ])
}

fn not_possible(message: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error("qvs.slots", message)
}

fn config(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (key, player) = (
        given.text(0)?,
        machine
            .store
            .living(of_framework(given, 1, "player")?)?
            .number("id"),
    );
    let unknown = || {
        Diagnostic::error(
            "reference.setting",
            format!("QVS does not read `{key}` from `pconfig.src`"),
        )
        .suggest(key, Config::keys())
    };
    Ok(Session::of(machine)?
        .game
        .config
        .get(key, player)
        .ok_or_else(unknown)?
        .clone())
}

fn planet_at(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let id = Session::of(machine)?.planets.get(&position(given)?);
    Ok(id
        .and_then(|id| machine.store.find("planet", &id.to_string()))
        .map_or(Value::Null, |planet| planet.element.clone().into()))
}

fn distance(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let mut place = |index| -> Result<[i64; 2]> {
        let element = given.element(index)?;
        Ok([machine.read(element, "x")?, machine.read(element, "y")?]
            .map(|axis| axis.as_integer().unwrap_or(0)))
    };
    let (from, to) = (place(0)?, place(1)?);
    Ok(Session::of(machine)?.game.config.distance(from, to).into())
}

/// Elements by a field, rising and stable. Rhai's `sort` calls a closure for each comparison, which is slow.
fn sorted(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let is_list = |value: &Value| matches!(value, Value::List(items) if items.iter().all(|item| item.as_element().is_some()));
    let elements = given.get(0, "a list of elements", |value| {
        is_list(value).then(|| value.items())
    })?;
    let mut keyed = Vec::new();
    for element in elements.iter().filter_map(Value::as_element) {
        let key = machine.read(element, given.text(1)?)?;
        let parts = if matches!(key, Value::List(_)) {
            key.items()
        } else {
            std::slice::from_ref(&key)
        };
        let wrong = || {
            Diagnostic::error(
                "script.arguments",
                "`qvs.sorted` needs a field that is a number or a list of numbers",
            )
        };
        keyed.push((
            parts
                .iter()
                .map(Value::as_number)
                .collect::<Option<Vec<f64>>>()
                .ok_or_else(wrong)?,
            element,
        ));
    }
    keyed.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    Ok(keyed
        .into_iter()
        .map(|(_, element)| element.clone().into())
        .collect::<Vec<_>>()
        .into())
}

/// The living elements of a framework whose stored integer under `key` passes a test.
fn having<'m>(
    machine: &'m Machine<'_>,
    framework: &str,
    key: &str,
    test: impl Fn(i64) -> bool,
) -> impl Iterator<Item = &'m Record> {
    let slot = machine
        .rules
        .frameworks
        .get(framework)
        .and_then(|declared| declared.inputs.get_index_of(key))
        .unwrap_or(usize::MAX);
    machine
        .store
        .all(framework)
        .into_iter()
        .filter(move |record| record.stored(slot).as_integer().is_some_and(&test))
}

fn ships_at(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let [x, y] = position(given)?;
    machine.meter.charge(100)?;
    let mut ships: Vec<&Record> = having(machine, "ship", "x", |other| other == x)
        .filter(|ship| ship.number("y") == y)
        .collect();
    ships.sort_by_key(|ship| ship.number("id"));
    Ok(ships
        .into_iter()
        .map(|ship| ship.element.clone().into())
        .collect::<Vec<_>>()
        .into())
}

/// The empty slots that the limit allows, rising.
fn free_ids(machine: &mut Machine<'_>) -> Result<Vec<i64>> {
    machine.meter.charge(100)?;
    let mut is_taken = vec![false; Session::of(machine)?.game.config.ship_limit() as usize + 1];
    for ship in machine.store.all("ship") {
        is_taken
            .get_mut(ship.number("id") as usize)
            .into_iter()
            .for_each(|is_taken| *is_taken = true);
    }
    Ok((1..)
        .zip(&is_taken[1..])
        .filter(|(_, is_taken)| !**is_taken)
        .map(|(id, _)| id)
        .collect())
}

fn granted<'m>(machine: &'m Machine<'_>) -> impl Iterator<Item = &'m Element> {
    machine
        .store
        .all("player")
        .into_iter()
        .flat_map(|player| player.value("granted").items())
        .filter_map(Value::as_element)
}

fn require_free_slot(machine: &mut Machine<'_>) -> Result<Vec<i64>> {
    let free = free_ids(machine)?;
    if free.len() <= granted(machine).count() {
        return Err(not_possible("no slot is free")
            .hint("`qvs.free_slots()` counts them")
            .into());
    }
    Ok(free)
}

/// Clears every order that names a ship's id.
fn clear_references(machine: &mut Machine<'_>, id: i64) -> Result<()> {
    let session = Session::of(machine)?;
    let mut cleared: Vec<(Element, &str)> = Vec::new();
    for (index, key) in PARAMETERS.into_iter().enumerate() {
        let referring = having(machine, "ship", key, |target| target == id)
            .filter(|ship| session.references_of(ship.number("mission"))[index]);
        cleared.extend(
            referring.flat_map(|ship| ["mission", key].map(|key| (ship.element.clone(), key))),
        );
    }
    cleared.extend(
        having(machine, "ship", "transfer_ship", |target| target == id)
            .map(|ship| (ship.element.clone(), "transfer_ship")),
    );
    let shipyards = having(machine, "base", "shipyard_ship", |target| target == id);
    cleared.extend(shipyards.flat_map(|base| {
        ["shipyard_ship", "shipyard_action"].map(|key| (base.element.clone(), key))
    }));
    cleared.into_iter().try_for_each(|(element, key)| {
        machine.write(
            &element,
            Change::Set {
                key: key.to_owned(),
                value: 0.into(),
            },
        )
    })?;

    let clones: BTreeSet<usize> = having(machine, "build", "source_id", |source| source == id)
        .map(|build| build.element.index())
        .collect();
    if granted(machine).any(|build| clones.contains(&build.index())) {
        return Err(not_possible(format!(
            "ship {id} is the source of a clone that has been granted"
        ))
        .into());
    }
    clones
        .into_iter()
        .try_for_each(|build| machine.delete(&machine.store.record(build).element.clone()))
}

fn take_out(machine: &mut Machine<'_>, ship: &Element) -> Result<i64> {
    let id = machine.store.living(ship)?.number("id");
    machine.meter.charge(500)?;
    machine.delete(ship)?;
    clear_references(machine, id).map(|()| id)
}

fn remove(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let id = take_out(machine, of_framework(given, 0, "ship")?)?;
    Session::of(machine)?.record(Deed::Removed(id));
    Ok(Value::Null)
}

fn swap_out(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (session, ship) = (Session::of(machine)?, of_framework(given, 0, "ship")?);
    // Once it is gone, the check at the end of the transaction no longer sees it.
    machine.verify_where(|record| record.element == *ship)?;
    let record = machine.store.living(ship)?;
    let returned = session
        .changing()
        .images
        .get(&record.element.index())
        .map(StoredShip::image)
        .transpose()?;
    let mut image = returned.unwrap_or_else(|| session.game.image(record.number("id")));
    patch(Table::Ship, record, &mut image.record);
    let stored = StoredShip::new(image, note(record), session.game.turn());
    session.record(Deed::SwappedOut(take_out(machine, ship)?));
    add_stored(machine, session, stored).map(Value::from)
}

fn swap_in(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let session = Session::of(machine)?;
    let element = machine
        .store
        .living(of_framework(given, 0, "stored_ship")?)?
        .element
        .clone();
    let stored = session
        .changing()
        .images
        .get(&element.index())
        .cloned()
        .ok_or_else(|| not_possible("this ship is not stored"))?;
    let free = require_free_slot(machine)?;
    let id = if free.contains(&stored.mark().id) {
        stored.mark().id
    } else {
        free[0]
    };

    // The ships that its orders named may be others by now.
    let mut image = stored.image()?;
    let references = session.references_of(Table::Ship.number(&image.record, "mission"));
    let dropped = PARAMETERS
        .into_iter()
        .zip(references)
        .filter(|(_, is_ship)| *is_ship)
        .flat_map(|(key, _)| ["mission", key]);
    dropped
        .chain(["transfer_ship"])
        .for_each(|key| Table::Ship.set(&mut image.record, key, 0));
    Table::Ship.set(&mut image.record, "id", id);

    // Orders may still name a ship that died in this slot, and PHost cannot notice once it is refilled.
    clear_references(machine, id)?;
    machine.delete(&element)?;
    let ship = add_ship(machine, &image.record, image.experience, &stored.note)?;
    session.changing().images.insert(
        ship.index(),
        StoredShip::new(image, stored.note, stored.since_turn),
    );
    session.record(Deed::SwappedIn(id));
    Ok(ship.into())
}

fn grant(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let build = machine.store.living(of_framework(given, 0, "build")?)?;
    let (owner, build) = (build.number("owner").to_string(), build.element.clone());
    require_free_slot(machine)?;
    let owner = machine
        .find("player", &owner)?
        .filter(|_| granted(machine).all(|other| *other != build));
    let owner = owner
        .ok_or_else(|| not_possible("this build has been granted already, or has no owner"))?;
    Session::of(machine)?.record(Deed::Granted(build.id().parse().unwrap_or_default()));
    machine
        .write(
            &owner,
            Change::ListAdd {
                key: "granted".to_owned(),
                entry: build,
            },
        )
        .map(|()| Value::Null)
}

fn tell(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (session, values) = (Session::of(machine)?, given.map(2)?);
    let player = machine
        .store
        .living(of_framework(given, 0, "player")?)?
        .number("id");
    let mut event = session.message(machine, player, given.text(1)?, values)?;
    machine.meter.charge(100 + event.text.len())?;
    if let Some(ship) = values
        .get("ship")
        .and_then(Value::as_element)
        .and_then(|ship| machine.store.resolve(ship))
    {
        event.ship = Some(ship.number("id"));
    }
    session.record(Deed::Told(event));
    Ok(Value::Null)
}
