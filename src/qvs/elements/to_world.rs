//! From a game and its state to elements.

use std::collections::HashMap;

use super::context::{Context, Transaction, space_tables};
use super::positions::points_of;
use crate::diagnostic::Findings;
use crate::qvs::phost::{Field, Game, PLAYERS, QueueEntry, Table};
use crate::qvs::storage::state::{Note, State, StoredShip};
use crate::value::Values;
use crate::view::FrameworkView;
use crate::{Diagnostic, Element, InputType, Project, Result, Value};

/// Beside these, there are the objects in space.
const FRAMEWORKS: [&str; 11] = [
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
const CLOAKED: &str = "cloaked";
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
        "hull" | "engine" | "beam" | "torpedo" | "minefield" | "wormhole" | "ufo" => &["id"],
        "ion_storm" => &["id", "name"],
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
        || [("build", SEEKS_SOURCE), ("ship", CLOAKED)].contains(&(framework, key))
}

/// Whether a framework's elements come from the game's files.
pub fn is_filled(context: &Context, framework: &str) -> bool {
    FRAMEWORKS.contains(&framework) || context.space.iter().any(|table| table.name() == framework)
}

/// Finds replaced frameworks that no longer fit the game's records.
pub fn check_frameworks(project: &Project, findings: &mut Findings) {
    let in_space = space_tables(project).into_iter().map(Table::name);
    for id in FRAMEWORKS.into_iter().chain(in_space) {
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
        let field = Table::named(id).and_then(|table| table.field(key));
        let wanted = match key {
            "name" => InputType::Text,
            "recycle" | "is_clone" => InputType::Boolean,
            _ => field.map_or(InputType::Integer, Field::value_type),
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

/// Messages name a ship, a planet or a storm with its id.
pub fn name_with_id(framework: &str, inputs: &Values) -> Option<String> {
    if !["ship", "stored_ship", "planet", "ion_storm"].contains(&framework) {
        return None;
    }
    Some(format!("{} (#{})", inputs.get("name")?, inputs.get("id")?))
}

/// The key under which the plugin's state has the bytes of a stored ship, or of a ship that has come
/// back in this turn.
pub fn image_key(ship: &Element) -> String {
    format!("{}/{}", ship.framework(), ship.id())
}

/// A new element's inputs. A list is quicker to make than a map, and a game has thousands.
type Inputs = Vec<(&'static str, Value)>;

/// Adds an element with what is kept on it, and puts it in its owner's list.
fn add(
    transaction: &mut Transaction<'_, '_>,
    framework: &str,
    id: Option<i64>,
    inputs: Inputs,
    kept: Option<&Values>,
) -> Result<Element> {
    let owner = inputs.iter().find(|(key, _)| *key == "owner");
    let owner = owner.map(|(_, owner)| owner.to_string());
    let id = id.map(|id| id.to_string());
    let element = transaction.create(framework, id.as_deref(), inputs)?;
    let positions = &transaction.data().context()?.positions;
    for [x, _] in points_of(framework) {
        positions.note(&element, transaction.stored(&element)?.integer(x));
    }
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
    is_cloaked: bool,
    note: &Note,
) -> Result<Element> {
    let game = &transaction.data().context()?.game;
    let mut inputs = vec![
        ("experience", i64::from(experience).into()),
        ("priority", note.priority.into()),
        ("recycle", note.recycle.into()),
    ];
    inputs.extend(game.values(Table::Ship, record));
    let id = Table::Ship.number(record, "id");
    let ship = add(transaction, "ship", Some(id), inputs, Some(&note.kept))?;
    if is_cloaked {
        raise_flag(transaction, &ship, CLOAKED)?;
    }
    Ok(ship)
}

/// Makes a field true. A host's own copy of a framework may be older than the field, and lack it.
fn raise_flag(transaction: &mut Transaction<'_, '_>, element: &Element, key: &str) -> Result<()> {
    if transaction.stored(element)?.get(key).as_bool().is_some() {
        transaction.set(element, key, true)?;
    }
    Ok(())
}

/// Adds a minefield, a storm, a wormhole or a Ufo.
pub fn add_object(
    transaction: &mut Transaction<'_, '_>,
    table: Table,
    id: i64,
    record: &[u8],
) -> Result<Element> {
    let game = &transaction.data().context()?.game;
    let mut inputs: Inputs = game.values(table, record).collect();
    inputs.push(("id", id.into()));
    if table == Table::IonStorm {
        inputs.push(("name", game.storm_name(id).into()));
    }
    add(transaction, table.name(), Some(id), inputs, None)
}

pub fn add_stored(transaction: &mut Transaction<'_, '_>, ship: &StoredShip) -> Result<Element> {
    let game = &transaction.data().context()?.game;
    let record = ship.image()?.record;
    let mark = ship.mark();
    let [x, y] = mark.position;
    let inputs = vec![
        ("id", mark.id.into()),
        ("owner", mark.owner.into()),
        ("name", game.text(Table::Ship, &record, "name").into()),
        ("hull_type", mark.hull.into()),
        ("x", x.into()),
        ("y", y.into()),
        ("mass", game.total_mass(&record).into()),
        ("priority", ship.note.priority.into()),
        ("since_turn", ship.since_turn.into()),
    ];
    let element = add(transaction, "stored_ship", None, inputs, None)?;
    transaction.set_state(&image_key(&element), ship)?;
    Ok(element)
}

fn build_inputs(game: &Game, entry: &QueueEntry) -> Inputs {
    let is_clone = entry.get("clone") != 0;
    let mut inputs = vec![
        ("base_id", entry.get("base").into()),
        ("hull_type", game.hull_of(entry).into()),
        (
            "hull_slot",
            if is_clone { 0 } else { entry.get("hull") }.into(),
        ),
        ("is_clone", is_clone.into()),
        ("source_id", game.source_of(entry).unwrap_or(0).into()),
    ];
    inputs.extend(entry.ship_fields().map(|(key, value)| (key, value.into())));
    inputs
}

/// Fills an empty world. A build's id is its place in the queue.
pub fn populate(transaction: &mut Transaction<'_, '_>, state: &State) -> Result<()> {
    let context = transaction.data().context()?;
    let game = &context.game;
    let mut add_keeper = |framework: &str, id: i64, inputs| {
        let kept = state.kept.get(&format!("{framework}/{id}"));
        add(transaction, framework, Some(id), inputs, kept)
    };
    let inputs = vec![
        ("turn", game.turn().into()),
        ("ship_limit", game.config.ship_limit().into()),
    ];
    add_keeper("game", 1, inputs)?;
    for id in PLAYERS {
        let inputs = vec![
            ("id", id.into()),
            ("race", game.config.number("PlayerRace", id).into()),
            ("name", game.player_name(id).into()),
        ];
        add_keeper("player", id, inputs)?;
    }
    for table in Table::REQUIRED
        .into_iter()
        .filter(|table| *table != Table::Ship)
    {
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
            game.is_cloaked(id),
            note,
        )?;
    }
    for ship in &state.stored {
        add_stored(transaction, ship)?;
    }
    for (entry, position) in game.queue().iter().zip(0..) {
        let inputs = build_inputs(game, entry);
        let build = add(transaction, "build", Some(position), inputs, None)?;
        let names_no_source = entry.get("clone") != 0 && game.noted_source(entry).is_none();
        if names_no_source {
            raise_flag(transaction, &build, SEEKS_SOURCE)?;
        }
    }
    for &table in &context.space {
        for (id, record) in game.objects(table) {
            add_object(transaction, table, id, &record)?;
        }
    }
    Ok(())
}

fn record_inputs(game: &Game, table: Table, id: i64) -> Inputs {
    let mut inputs: Inputs = game.values(table, game.record(table, id)).collect();
    // The ship list's records do not have their ids in them.
    if table.field("id").is_none() {
        inputs.push(("id", id.into()));
    }
    if table == Table::Planet {
        let [x, y] = game.position(id);
        let name = game.planet_name(id);
        inputs.extend([("name", name.into()), ("x", x.into()), ("y", y.into())]);
    }
    inputs
}
