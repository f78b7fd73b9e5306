//! From the elements back to the game's bytes, and to the state for the next turn.

use super::session::Session;
use super::state::{Mark, Note, NotedShip, State};
use super::to_world::{KEEPERS, KEPT};
use crate::diagnostic::Result;
use crate::engine::state::{Record, Store};
use crate::qvs::phost::{Game, Table};
use crate::value::{Value, Values};

/// Writes the fields that scripts have stored into a record's bytes.
pub fn patch(table: Table, record: &Record, bytes: &mut [u8]) {
    for &slot in record
        .overwritten
        .keys()
        .filter(|&&slot| record.initial(slot) != record.stored(slot))
    {
        table.set(bytes, record.key(slot), record.stored(slot).clone());
    }
}

fn kept(record: &Record) -> Values {
    if let Value::Map(kept) = record.value(KEPT) {
        (**kept).clone()
    } else {
        Values::new()
    }
}

pub fn note(ship: &Record) -> Note {
    Note {
        priority: ship.number("priority"),
        recycle: *ship.value("recycle") == true.into(),
        kept: kept(ship),
    }
}

#[derive(Default)]
pub struct Swaps {
    pub departures: Vec<Mark>,
    pub arrivals: Vec<Mark>,
    /// Returned ships that have lost functions which the game no longer defines.
    pub diminished: Vec<i64>,
}

pub fn write_records(store: &Store, session: &Session, game: &mut Game) -> Result<Swaps> {
    let mut swaps = Swaps::default();
    // The ships that were read come first, so a slot is freed before it is filled again.
    for record in store.own() {
        let Some(table) = Table::named(record.element.framework()) else {
            continue;
        };
        let id = record.number("id");
        let returned = session
            .changing()
            .images
            .get(&record.element.index())
            .filter(|_| table == Table::Ship)
            .cloned();
        match (&returned, record.deleted) {
            (None, true) => {
                swaps.departures.push(Mark::of(game, id));
                game.clear_slot(id);
            }
            (Some(stored), false) => swaps
                .diminished
                .extend((game.fill_slot(id, &stored.image()?) > 0).then_some(id)),
            _ => {}
        }
        if !record.deleted && !record.overwritten.is_empty() {
            let before = game.record(table, id).to_vec();
            patch(table, record, game.record_mut(table, id));
            if table == Table::Ship && game.record(table, id) != before {
                game.update_position(id);
            }
        }
        swaps.arrivals.extend(
            returned
                .filter(|_| !record.deleted)
                .map(|_| Mark::of(game, id)),
        );
    }
    Ok(swaps)
}

/// `granted` are places in the queue, in the order granted.
pub fn write_queue(store: &Store, granted: &[usize], game: &mut Game) {
    let queue = game.queue();
    let is_alive = |position: &usize| {
        store
            .find("build", &position.to_string())
            .is_some_and(|build| !build.deleted)
    };
    // Where priority codes skip the queue, only an entry that is gone is sure to wait. PHost queues its order again.
    let others = (0..queue.len())
        .filter(|position| !granted.contains(position) && !game.config.has_priority_builds());
    let [first, rest] = [granted.to_vec(), others.collect()].map(|positions| {
        positions
            .into_iter()
            .filter(is_alive)
            .map(|position| queue[position].clone())
            .collect()
    });
    game.set_queue(first, rest);
}

/// `game` is the one after the turn. What was kept on a planet that this game lacks stays as it was.
pub fn next_state(store: &Store, session: &Session, game: &Game, earlier: &State) -> State {
    let references = session
        .references
        .iter()
        .map(|(mission, references)| (mission.to_string(), *references))
        .collect();
    let mut state = State {
        kept: earlier.kept.clone(),
        references,
        ..State::default()
    };
    for record in store.own().iter().filter(|record| !record.deleted) {
        match record.element.framework() {
            "ship" => {
                let note = Some(note(record)).filter(|note| *note != Note::default());
                state.ships.extend(note.map(|note| NotedShip {
                    ship: Mark::of(game, record.number("id")),
                    note,
                }));
            }
            "stored_ship" => state.stored.extend(
                session
                    .changing()
                    .images
                    .get(&record.element.index())
                    .cloned(),
            ),
            framework if KEEPERS.contains(&framework) => drop(
                state
                    .kept
                    .insert(format!("{framework}/{}", record.element.id()), kept(record)),
            ),
            _ => {}
        }
    }
    state.kept.retain(|_, kept| !kept.is_empty());
    state
}
