//! From a game and its state to elements.

use std::collections::HashMap;

use super::context::Transaction;
use super::phost::{Game, PLAYERS, QueueEntry, Table};
use super::state::{Note, State, StoredShip};
use crate::diagnostic::Findings;
use crate::value::Values;
use crate::view::FrameworkView;
use crate::{Diagnostic, Element, InputType, Project, Result, Value};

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
/// True on a clone order that names no ship. Its script then looks for the source at the base.
pub const SEEKS_SOURCE: &str = "seeks_source";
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
    extras(framework).contains(&key) || (framework == "build" && key == SEEKS_SOURCE)
}

/// Finds replaced frameworks that no longer fit the game's records.
pub fn check_frameworks(project: &Project, findings: &mut Findings) {
    for id in FRAMEWORKS {
        let framework = match project.framework(id) {
            Ok(framework) => framework,
            Err(missing) => {
                findings.extend(missing.into_diagnostics());
                continue;
            }
        };
        for lack in lacks(&framework) {
            let message = format!("the framework `{id}` needs {lack}");
            findings.push(
                framework
                    .location
                    .key("inputs")
                    .error("qvs.declaration", message),
            );
        }
        if KEEPERS.contains(&id)
            && project.check_field(id, KEPT).is_some()
            && let Some(script) = framework
                .scripts
                .iter()
                .find_map(|path| project.script(path))
        {
            let message = format!("`create` must give a {id} its map `{KEPT}`");
            findings.push(Diagnostic::error("qvs.declaration", message).at(script.place(0..0)));
        }
    }
}

/// What a framework needs and does not have, in words.
fn lacks(framework: &FrameworkView) -> Vec<String> {
    let id = framework.id.as_str();
    let fields = Table::named(id).into_iter().flat_map(Table::fields);
    let mut supplied: Vec<&str> = fields.map(|field| field.name.as_str()).collect();
    supplied.extend(extras(id));
    let mut lacks = Vec::new();
    for &key in &supplied {
        let wanted = match key {
            "name" | "friendly_code" => InputType::Text,
            "recycle" | "is_clone" => InputType::Boolean,
            _ => InputType::Integer,
        };
        if framework
            .input(key)
            .is_none_or(|input| input.value_type != wanted)
        {
            lacks.push(format!("the input `{key}`, as {}", wanted.noun()));
        }
    }
    for input in &framework.inputs {
        if input.default.is_none() && !supplied.contains(&input.key.as_str()) {
            lacks.push(format!(
                "a `defaultValue` for `{}`, which no game file has",
                input.key
            ));
        }
    }
    for (key, of) in LISTS {
        if id == "player" && framework.list(key).is_none_or(|list| list.of != of) {
            lacks.push(format!("the list `{key}` of `{of}`"));
        }
    }
    lacks
}

pub fn values<const N: usize>(pairs: [(&str, Value); N]) -> Values {
    pairs
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// Messages name a ship or a planet with its id.
pub fn name_with_id(framework: &str, inputs: &Values) -> Option<String> {
    if !["ship", "stored_ship", "planet"].contains(&framework) {
        return None;
    }
    Some(format!("{} (#{})", inputs.get("name")?, inputs.get("id")?))
}

/// The key under which the plugin's state has the bytes of a stored ship, or of a ship that has come
/// back in this turn.
pub fn image_key(ship: &Element) -> String {
    format!("{}/{}", ship.framework(), ship.id())
}

/// Adds an element with what is kept on it, and puts it in its owner's list.
fn add(
    transaction: &mut Transaction<'_, '_>,
    framework: &str,
    id: Option<i64>,
    inputs: Values,
    kept: Option<&Values>,
) -> Result<Element> {
    let owner = inputs.get("owner").map(Value::to_string);
    let id = id.map(|id| id.to_string());
    let element = transaction.create(framework, id.as_deref(), inputs)?;
    if let Some((key, _)) = LISTS.iter().find(|(_, of)| *of == framework)
        && let Some(owner) = owner.and_then(|owner| transaction.find("player", &owner))
    {
        transaction.add_entry(&owner, key, &element)?;
    }
    if let Some(kept) = kept
        && !kept.is_empty()
    {
        transaction.set(&element, KEPT, kept.clone())?;
    }
    Ok(element)
}

pub fn add_ship(
    transaction: &mut Transaction<'_, '_>,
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
    let id = Table::Ship.number(record, "id");
    add(transaction, "ship", Some(id), inputs, Some(&note.kept))
}

pub fn add_stored(
    transaction: &mut Transaction<'_, '_>,
    game: &Game,
    ship: &StoredShip,
) -> Result<Element> {
    let mark = ship.mark();
    let [x, y] = mark.position;
    let inputs = values([
        ("id", mark.id.into()),
        ("owner", mark.owner.into()),
        ("name", mark.name.as_str().into()),
        ("hull_type", mark.hull.into()),
        ("x", x.into()),
        ("y", y.into()),
        ("mass", game.total_mass(&ship.image()?.record).into()),
        ("priority", ship.note.priority.into()),
        ("since_turn", ship.since_turn.into()),
    ]);
    let element = add(transaction, "stored_ship", None, inputs, None)?;
    transaction.set_state(&image_key(&element), ship)?;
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
pub fn populate(transaction: &mut Transaction<'_, '_>, game: &Game, state: &State) -> Result<()> {
    let mut add_keeper = |framework: &str, id: i64, inputs| {
        let kept = state.kept.get(&format!("{framework}/{id}"));
        add(transaction, framework, Some(id), inputs, kept)
    };
    let inputs = values([
        ("turn", game.turn().into()),
        ("ship_limit", game.config.ship_limit().into()),
    ]);
    add_keeper("game", 1, inputs)?;
    for id in PLAYERS {
        let inputs = values([
            ("id", id.into()),
            ("race", game.config.number("PlayerRace", id).into()),
            ("name", game.player_name(id).into()),
        ]);
        add_keeper("player", id, inputs)?;
    }
    for table in Table::ALL.into_iter().filter(|table| *table != Table::Ship) {
        for id in game.ids(table) {
            add_keeper(table.name(), id, record_inputs(game, table, id))?;
        }
    }

    let noted = state
        .ships
        .iter()
        .filter(|noted| noted.ship.may_be_in(game));
    let notes: HashMap<i64, &Note> = noted.map(|noted| (noted.ship.id, &noted.note)).collect();
    let no_note = Note::default();
    for id in game.ids(Table::Ship) {
        let note = notes.get(&id).copied().unwrap_or(&no_note);
        add_ship(
            transaction,
            game.record(Table::Ship, id),
            game.experience(id),
            note,
        )?;
    }
    for ship in &state.stored {
        add_stored(transaction, game, ship)?;
    }
    for (entry, position) in game.queue().iter().zip(0..) {
        let inputs = build_inputs(game, entry);
        let build = add(transaction, "build", Some(position), inputs, None)?;
        let names_no_source = entry.get("clone") != 0 && game.noted_source(entry).is_none();
        // A host's own script for builds may lack the field, and then goes by `source_id`.
        let field = transaction.stored(&build)?.get(SEEKS_SOURCE).as_bool();
        if names_no_source && field.is_some() {
            transaction.set(&build, SEEKS_SOURCE, true)?;
        }
    }
    Ok(())
}

fn record_inputs(game: &Game, table: Table, id: i64) -> Values {
    let mut inputs: Values = Game::values(table, game.record(table, id)).collect();
    inputs.insert("id".to_owned(), id.into());
    if table == Table::Planet {
        let [x, y] = game.position(id);
        let name = game.planet_name(id);
        inputs.extend(values([
            ("name", name.into()),
            ("x", x.into()),
            ("y", y.into()),
        ]));
    }
    inputs
}
