//! From a game and its state to elements.

use std::collections::HashMap;

use super::session::Session;
use super::state::{Note, State, StoredShip};
use crate::diagnostic::{Diagnostic, Findings, Result};
use crate::engine::framework::{InputType, PoolRolls};
use crate::engine::runtime::{Machine, Rulebook};
use crate::engine::state::Change;
use crate::qvs::phost::{Game, PLAYERS, QueueEntry, Table};
use crate::value::{Element, Value, Values};

pub const FRAMEWORKS: [&str; 11] = [
    "game",
    "player",
    "hull",
    "engine",
    "beam",
    "torpedo",
    "planet",
    "base",
    "ship",
    "stored_ship",
    "build",
];
/// The map that outlasts the turn.
pub const KEPT: &str = "kept";
pub const KEEPERS: [&str; 4] = ["game", "player", "planet", "ship"];
/// A player's lists, and what they hold.
const LISTS: [(&str, &str); 5] = [
    ("ships", "ship"),
    ("planets", "planet"),
    ("stored", "stored_ship"),
    ("builds", "build"),
    ("granted", "build"),
];

/// The inputs that come from the game, beside the fields of a record.
fn extras(framework: &str) -> &'static [&'static str] {
    match framework {
        "game" => &["turn", "ship_limit"],
        "player" => &["id", "race", "name"],
        "hull" | "engine" | "beam" | "torpedo" => &["id"],
        "planet" => &["name", "x", "y"],
        "ship" => &["experience", "priority", "recycle"],
        "stored_ship" => &[
            "id",
            "owner",
            "name",
            "hull_type",
            "x",
            "y",
            "mass",
            "priority",
            "since_turn",
        ],
        "build" => &[
            "base_id",
            "owner",
            "hull_type",
            "hull_slot",
            "engine_type",
            "beam_type",
            "beams",
            "torpedo_type",
            "launchers",
            "is_clone",
            "source_id",
        ],
        _ => &[],
    }
}

pub fn is_supplied(framework: &str, key: &str) -> bool {
    extras(framework).contains(&key)
}

/// Finds replaced frameworks that no longer fit the game's records.
pub fn check_frameworks(rules: &Rulebook, findings: &mut Findings) {
    let type_of = |key: &str| match key {
        "name" | "friendly_code" => InputType::Text,
        "recycle" | "is_clone" => InputType::Boolean,
        _ => InputType::Integer,
    };
    for id in FRAMEWORKS {
        let Some((index, framework)) = findings.keep(rules.framework(id)) else {
            continue;
        };
        let fields = Table::named(id)
            .into_iter()
            .flat_map(Table::fields)
            .map(|field| field.name.as_str());
        let supplied: Vec<&str> = fields.chain(extras(id).iter().copied()).collect();
        let misfit = |what: String| {
            framework.location.key("inputs").error(
                "qvs.declaration",
                format!("the framework `{id}` needs {what}"),
            )
        };
        for key in supplied.iter().filter(|key| {
            framework
                .inputs
                .get(**key)
                .is_none_or(|input| input.value_type != type_of(key))
        }) {
            findings.push(misfit(format!(
                "the input `{key}`, as {}",
                type_of(key).noun()
            )));
        }
        for (key, _) in framework.inputs.iter().filter(|(key, input)| {
            input.default_value.is_none() && !supplied.contains(&key.as_str())
        }) {
            findings.push(misfit(format!(
                "a `defaultValue` for `{key}`, which no game file has"
            )));
        }
        for (key, of) in LISTS.iter().filter(|(key, of)| {
            id == "player" && framework.lists.get(*key).is_none_or(|list| list.of != *of)
        }) {
            findings.push(misfit(format!("the list `{key}` of `{of}`")));
        }
        let blueprint = &rules.blueprints[index];
        if let Some(script) = blueprint
            .scripts
            .first()
            .copied()
            .filter(|_| KEEPERS.contains(&id) && blueprint.check_field(id, KEPT).is_some())
        {
            let finding = Diagnostic::error(
                "qvs.declaration",
                format!("`create` must give a {id} its map `{KEPT}`"),
            );
            findings.push(finding.at(rules.scripts.file(script).place(0..0)));
        }
    }
}

pub fn values<const N: usize>(pairs: [(&str, Value); N]) -> Values {
    pairs
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// Adds an element, and puts it in its owner's list.
fn add(machine: &mut Machine<'_>, framework: &str, id: &str, inputs: Values) -> Result<Element> {
    let element = Element::new(framework, id, machine.store.next_index());
    let owner = inputs
        .get("owner")
        .filter(|owner| **owner != 0.into())
        .map(Value::to_string);
    let number = inputs
        .get("id")
        .filter(|_| ["ship", "stored_ship", "planet"].contains(&framework));
    let title = inputs
        .get("name")
        .zip(number)
        .map(|(name, id)| format!("{name} (#{id})"));
    machine.write(
        &element,
        Change::Create {
            inputs,
            rolls: PoolRolls::new(),
        },
    )?;
    // Messages name a ship or a planet with its id.
    machine.change(element.index(), |record| {
        record.name = title.map_or_else(|| record.name.clone(), Into::into)
    });
    let list = LISTS.iter().find(|(_, of)| *of == framework);
    if let Some(((key, _), owner)) = list.zip(owner.and_then(|owner| {
        machine
            .store
            .find("player", &owner)
            .map(|record| record.element.clone())
    })) {
        machine.write(
            &owner,
            Change::ListAdd {
                key: (*key).to_owned(),
                entry: element.clone(),
            },
        )?;
    }
    Ok(element)
}

fn keep(machine: &mut Machine<'_>, element: &Element, kept: Option<&Values>) -> Result<()> {
    let kept = kept.filter(|kept| !kept.is_empty());
    kept.map_or(Ok(()), |kept| {
        machine.write(
            element,
            Change::Set {
                key: KEPT.to_owned(),
                value: kept.clone().into(),
            },
        )
    })
}

pub fn add_ship(
    machine: &mut Machine<'_>,
    record: &[u8],
    experience: u32,
    note: &Note,
) -> Result<Element> {
    let mut inputs = values([
        ("experience", i64::from(experience).into()),
        ("priority", note.priority.into()),
        ("recycle", note.recycle.into()),
    ]);
    inputs.extend(Game::values(Table::Ship, record));
    let ship = add(
        machine,
        "ship",
        &Table::Ship.number(record, "id").to_string(),
        inputs,
    )?;
    keep(machine, &ship, Some(&note.kept)).map(|()| ship)
}

pub fn add_stored(
    machine: &mut Machine<'_>,
    session: &Session,
    ship: StoredShip,
) -> Result<Element> {
    let (mark, mass) = (ship.mark(), session.game.total_mass(&ship.image()?.record));
    let [x, y] = mark.position;
    let numbers = [
        ("id", mark.id),
        ("owner", mark.owner),
        ("hull_type", mark.hull),
        ("x", x),
        ("y", y),
        ("mass", mass),
    ];
    let mut inputs = values([
        ("name", mark.name.as_str().into()),
        ("priority", ship.note.priority.into()),
        ("since_turn", ship.since_turn.into()),
    ]);
    inputs.extend(values(numbers.map(|(key, number)| (key, number.into()))));
    let id = machine.store.unused_id("stored_ship", "stored_ship");
    let element = add(machine, "stored_ship", &id, inputs)?;
    session.changing().images.insert(element.index(), ship);
    Ok(element)
}

fn build_inputs(game: &Game, entry: &QueueEntry) -> Values {
    let is_clone = entry.get("clone") != 0;
    let mut inputs = values([
        ("base_id", entry.get("base").into()),
        ("hull_type", game.hull_of(entry).into()),
        (
            "hull_slot",
            if is_clone { 0 } else { entry.get("hull") }.into(),
        ),
        ("is_clone", is_clone.into()),
        ("source_id", game.source_of(entry).unwrap_or(0).into()),
    ]);
    inputs.extend(values(
        [
            "owner",
            "engine_type",
            "beam_type",
            "beams",
            "torpedo_type",
            "launchers",
        ]
        .map(|key| (key, entry.get(key).into())),
    ));
    inputs
}

/// Fills an empty world. A build's id is its place in the queue.
pub fn populate(machine: &mut Machine<'_>, session: &Session, state: &State) -> Result<()> {
    let game = &session.game;
    let add_keeper = |machine: &mut Machine<'_>, framework: &str, id: i64, inputs| {
        let element = add(machine, framework, &id.to_string(), inputs)?;
        keep(
            machine,
            &element,
            state.kept.get(&format!("{framework}/{id}")),
        )
    };
    add_keeper(
        machine,
        "game",
        1,
        values([
            ("turn", game.turn().into()),
            ("ship_limit", game.config.ship_limit().into()),
        ]),
    )?;
    for id in PLAYERS {
        let race = game.config.number("PlayerRace", id);
        add_keeper(
            machine,
            "player",
            id,
            values([
                ("id", id.into()),
                ("race", race.into()),
                ("name", game.player_name(id).into()),
            ]),
        )?;
    }
    for table in Table::ALL.into_iter().filter(|table| *table != Table::Ship) {
        for id in game.ids(table) {
            let mut inputs: Values = Game::values(table, game.record(table, id))
                .chain(values([("id", id.into())]))
                .collect();
            if table == Table::Planet {
                let [x, y] = game.position(id);
                inputs.extend(values([
                    ("name", game.planet_name(id).into()),
                    ("x", x.into()),
                    ("y", y.into()),
                ]));
            }
            add_keeper(machine, table.name(), id, inputs)?;
        }
    }
    let notes: HashMap<i64, &Note> = state
        .ships
        .iter()
        .filter(|noted| noted.ship.may_be_in(game))
        .map(|noted| (noted.ship.id, &noted.note))
        .collect();
    for id in game.ids(Table::Ship) {
        add_ship(
            machine,
            game.record(Table::Ship, id),
            game.experience(id),
            notes.get(&id).copied().unwrap_or(&Note::default()),
        )?;
    }
    for ship in &state.stored {
        add_stored(machine, session, ship.clone())?;
    }
    for (position, entry) in game.queue().iter().enumerate() {
        add(
            machine,
            "build",
            &position.to_string(),
            build_inputs(game, entry),
        )?;
    }
    Ok(())
}
