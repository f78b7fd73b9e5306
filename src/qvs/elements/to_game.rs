//! From the elements back to the game's bytes, and to the state for the next turn.

use std::collections::BTreeSet;

use super::context::{Context, Data};
use super::to_world::{KEEPERS, KEPT, image_key};
use crate::Result;
use crate::plugin::{PluginHandle, Stored};
use crate::qvs::phost::{Charset, Game, Objects, Table};
use crate::qvs::settings::SHARING;
use crate::qvs::storage::state::{Mark, Note, NotedShip, State, StoredShip};
use crate::value::Values;

type Elements<'a> = PluginHandle<'a, Data>;

/// Writes the fields that scripts have stored into a record's bytes.
pub fn patch(table: Table, fields: Stored<'_>, bytes: &mut [u8], charset: Charset) {
    for (key, value) in fields.written() {
        if let Some(field) = table.field(key) {
            field.set(bytes, value, charset);
        }
    }
}

fn kept(fields: Stored<'_>) -> Values {
    fields.get(KEPT).as_map().cloned().unwrap_or_default()
}

pub fn note(ship: Stored<'_>) -> Note {
    Note {
        priority: ship.integer("priority"),
        recycle: ship.get("recycle").as_bool() == Some(true),
        kept: kept(ship),
    }
}

fn image_of(elements: &Elements<'_>, ship: Stored<'_>) -> Option<StoredShip> {
    StoredShip::from_value(elements.state(&image_key(ship.element())))
}

#[derive(Default)]
pub struct Swaps {
    pub departures: Vec<Mark>,
    pub arrivals: Vec<Mark>,
    /// Returned ships that have lost functions which the game no longer defines.
    pub diminished: Vec<i64>,
}

pub fn write_records(elements: &Elements<'_>, game: &mut Game) -> Result<Swaps> {
    let charset = game.charset;
    for table in Table::REQUIRED
        .into_iter()
        .filter(|table| *table != Table::Ship)
    {
        for fields in elements.all_stored(table.name()) {
            if fields.written().next().is_some() {
                patch(
                    table,
                    fields,
                    game.record_mut(table, fields.integer("id")),
                    charset,
                );
            }
        }
    }
    let mut stayed = BTreeSet::new();
    let mut returned = Vec::new();
    for ship in elements.all_stored("ship") {
        if let Some(stored) = image_of(elements, ship) {
            returned.push((ship, stored));
        } else {
            stayed.insert(ship.integer("id"));
            patch_ship(ship, game);
        }
    }
    // Slots are freed first, since a ship may have come back into one of them.
    let mut swaps = Swaps::default();
    let gone: Vec<i64> = game
        .ids(Table::Ship)
        .filter(|id| !stayed.contains(id))
        .collect();
    for id in gone {
        swaps.departures.push(Mark::of(game, id));
        game.clear_slot(id);
    }
    for (ship, stored) in returned {
        let id = ship.integer("id");
        if game.fill_slot(id, &stored.image()?) > 0 {
            swaps.diminished.push(id);
        }
        patch_ship(ship, game);
        swaps.arrivals.push(Mark::of(game, id));
    }
    Ok(swaps)
}

fn patch_ship(ship: Stored<'_>, game: &mut Game) {
    if ship.written().next().is_none() {
        return;
    }
    let id = ship.integer("id");
    let before = game.record(Table::Ship, id).to_vec();
    let charset = game.charset;
    patch(Table::Ship, ship, game.record_mut(Table::Ship, id), charset);
    if game.record(Table::Ship, id) != before {
        game.update_position(id);
    }
    game.set_experience(id, ship.integer("experience") as u32);
    let owner = ship.integer("owner");
    if Table::Ship.number(&before, "owner") != owner {
        game.reset_remote_control(id, game.forbids_remote_control(owner));
    }
}

/// Writes the minefields, storms, wormholes or Ufos.
pub fn write_objects(elements: &Elements<'_>, table: Table, game: &mut Game) {
    let mut old = game.objects(table);
    let mut objects = Objects::new();
    for object in elements.all_stored(table.name()) {
        let id = object.integer("id");
        let mut record = old.remove(&id).unwrap_or_else(|| table.blank_record());
        for field in table.fields() {
            field.set(&mut record, object.get(&field.name), game.charset);
        }
        objects.insert(id, record);
    }
    game.set_objects(table, objects);
}

/// `granted` are places in the queue, in the order granted.
pub fn write_queue(elements: &Elements<'_>, context: &Context, granted: &[usize], game: &mut Game) {
    if !context.settings.is_on(SHARING) {
        return;
    }
    let queue = game.queue();
    let builds = elements.all_stored("build");
    let alive: BTreeSet<usize> = builds
        .iter()
        .filter_map(|build| build.element().id().parse().ok())
        .collect();
    // Where priority codes skip the queue, only an entry that is gone is sure to wait. PHost queues
    // its order again.
    let drops_held = context.shares_slots() && game.config.has_priority_builds();
    let waits = |position: &usize| !granted.contains(position) && !drops_held;
    let first = granted.iter().filter(|position| alive.contains(position));
    let rest = alive.iter().filter(|position| waits(position));
    let entry = |position: &usize| queue[*position].clone();
    let (first, rest) = (first.map(entry).collect(), rest.map(entry).collect());
    game.set_queue(first, rest);
}

/// `game` is the one after the turn. What was kept on a planet that this game lacks stays as it was.
pub fn next_state(
    elements: &Elements<'_>,
    context: &Context,
    game: &Game,
    earlier: &State,
) -> State {
    let mut state = State {
        kept: earlier.kept.clone(),
        ..State::default()
    };
    for (mission, references) in &context.references {
        state.references.insert(mission.to_string(), *references);
    }
    for ship in elements.all_stored("ship") {
        let note = note(ship);
        if note != Note::default() {
            let ship = Mark::of(game, ship.integer("id"));
            state.ships.push(NotedShip { ship, note });
        }
    }
    let stored = elements.all_stored("stored_ship").into_iter();
    state.stored = stored.filter_map(|ship| image_of(elements, ship)).collect();
    // A ship's `kept` is in its note, since its id may go to another ship.
    for framework in KEEPERS.into_iter().filter(|framework| *framework != "ship") {
        for keeper in elements.all_stored(framework) {
            let name = format!("{framework}/{}", keeper.element().id());
            state.kept.insert(name, kept(keeper));
        }
    }
    state.kept.retain(|_, kept| !kept.is_empty());
    state
}
