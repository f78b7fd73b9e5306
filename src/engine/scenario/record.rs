//! A world's journal as a scenario that plays it again.

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::{Diagnostic, Result};
use crate::dice::{Dice, Roll};
use crate::engine::command::{Command, Order, Plan, StepChange};
use crate::engine::framework::LEVEL;
use crate::engine::runtime::Birth;
use crate::engine::state::{Change, Entry, Request};
use crate::engine::world::{IdleRequests, World};
use crate::json::pretty;
use crate::value::{Element, Value, Values, borrowed};

impl World {
    /// The text of a scenario with this id that plays the whole journal again. Each step expects
    /// what it says and the fields that it changes, as today's rules give them.
    pub fn to_scenario(&self, id: &str) -> Result<String> {
        let mut world = self.empty_draft();
        for birth in &self.births {
            let inputs = borrowed(&birth.inputs);
            let create = Command::create_with_rolls(&birth.framework, inputs, birth.rolls.clone());
            world.execute(&create.on_id(&birth.id))?;
        }
        let own = world.element(None)?;
        let mut scenario = json!({ "id": id, "seed": self.state.seed() });
        let mut others = Map::new();
        for (position, birth) in self.births.iter().enumerate() {
            if position == 0 {
                add_keys(&mut scenario, birth_keys(birth));
            } else {
                others.insert(birth.id.clone(), birth_keys(birth));
            }
        }
        let mut at_creation = fields(&mut world, &own)?;
        at_creation.retain(|_, value| !is_blank(value));
        let mut steps = Vec::new();
        for (entry, number) in self.journal().iter().zip(1..) {
            let no_longer_plays = format!("entry {number} of the journal no longer plays");
            steps.push(
                replay(&mut world, entry, &own)
                    .map_err(|error| error.with_hint(no_longer_plays))?,
            );
        }
        add_keys(
            &mut scenario,
            json!({ "others": others, "expectedValues": at_creation, "actions": steps }),
        );
        Ok(pretty(&scenario))
    }
}

fn birth_keys(birth: &Birth) -> Json {
    json!({ "framework": birth.framework, "parameters": birth.inputs, "poolRolls": birth.rolls })
}

/// Adds the keys of `more` that say something.
fn add_keys(object: &mut Json, more: Json) {
    if let (Json::Object(object), Json::Object(more)) = (object, more) {
        object.extend(more.into_iter().filter(|(_, value)| !is_blank(value)));
    }
}

fn is_blank(value: &Json) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(Map::is_empty)
}

/// Nothing for an element that is gone.
fn fields(world: &mut World, element: &Element) -> Result<Map<String, Json>> {
    if world.store().living(element).is_err() {
        return Ok(Map::new());
    }
    let sheet = world.sheet(element)?;
    let row_lists = sheet.rows.into_iter();
    let rows = row_lists.map(|(key, rows)| (key, rows.into_iter().map(|(row, _)| row).collect()));
    let all = [sheet.values, sheet.modifiers, sheet.lists]
        .into_iter()
        .flatten();
    Ok(all
        .chain(rows)
        .map(|(key, value)| (key, json!(value)))
        .collect())
}

/// Plays an entry again, and gives its step.
fn replay(world: &mut World, entry: &Entry, own: &Element) -> Result<Json> {
    if entry.element.framework().is_empty() {
        let message = format!(
            "a scenario's step cannot stand for a transaction of the plugin `{}`",
            entry.element.id()
        );
        return Err(Diagnostic::error("scenario.form", message).into());
    }
    let element = world.element(Some(entry.element.id()))?;
    let mut command = command_of(entry, world)?;
    if let Some(faces) = faces(&entry.rolls)
        && !faces.is_empty()
    {
        command = command.with_faces(faces);
    }
    if element != *own {
        command = command.on(&element);
    }
    let mut step = json!(command);
    let before = fields(world, &element)?;
    world.carry_out(&command.on(&element), IdleRequests::Recorded)?;
    let mut changed = fields(world, &element)?;
    changed.retain(|key, value| before.get(key) != Some(value));
    let said = world.journal().last().map(|entry| &entry.said);
    add_keys(
        &mut step,
        json!({ "expectedSaid": said, "expectedValuesAfter": changed }),
    );
    Ok(step)
}

/// The command that asks for what an entry did. Picks and columns show only in its writes.
fn command_of(entry: &Entry, world: &World) -> Result<Command> {
    let (id, arguments) = match &entry.request {
        Request::Edit { inputs } => return Ok(Command::edit(borrowed(inputs))),
        Request::Action { id, arguments } => (id.as_str(), &**arguments),
    };
    let name = |key: &str| arguments.get(key).map(Value::to_string).unwrap_or_default();
    let mut decisions = arguments.clone();
    let level = decisions
        .remove(LEVEL)
        .and_then(|level| level.as_integer())
        .unwrap_or(0);
    let build = |step: Option<StepChange>| {
        let drops_invalid = matches!(step, Some(StepChange::Change(..) | StepChange::Cut(_)));
        let picks = picks_of(entry);
        Command::build(Plan {
            step,
            picks,
            drops_invalid,
        })
    };
    Ok(match id {
        "row.add" => Command::add_row(&name("list"), borrowed(&columns_of(entry))),
        "row.set" => Command::set_row(&name("row"), borrowed(&columns_of(entry))),
        "row.remove" => Command::remove_row(&name("row")),
        "level.add" => build(Some(StepChange::Add(arguments.clone()))),
        "level.set" => build(Some(StepChange::Change(level, decisions))),
        "level.cut" => build(Some(StepChange::Cut(level))),
        "choice.pick" => build(None),
        "combat.start" => Command::start_combat(),
        _ => {
            let (_, framework) = world
                .project()
                .rules()
                .framework(entry.element.framework())?;
            let declared = &framework.action(id)?.choose;
            let arguments = arguments.clone().into_iter();
            let (choices, parameters) = arguments.partition(|(key, _)| declared.contains_key(key));
            let action = id.to_owned();
            Order::Act {
                action,
                parameters,
                choices,
            }
            .into()
        }
    })
}

fn own_changes(entry: &Entry) -> impl Iterator<Item = &Change> {
    let own = entry
        .writes
        .iter()
        .filter(|write| write.element == entry.element);
    own.map(|write| &write.change)
}

/// Each slot that an entry wrote, with its last picks.
fn picks_of(entry: &Entry) -> Vec<(String, Value)> {
    let mut slots = indexmap::IndexMap::new();
    for change in own_changes(entry) {
        if let Change::Pick { path, picks } = change {
            slots.insert(path.clone(), picks.iter().map(Element::id).collect());
        }
    }
    slots.into_iter().collect()
}

fn columns_of(entry: &Entry) -> Values {
    let mut all = Values::new();
    for change in own_changes(entry) {
        match change {
            Change::RowAdd { columns, .. } => all.extend(columns.clone()),
            Change::RowSet { column, value, .. } => {
                all.insert(column.clone(), value.clone());
            }
            _ => {}
        }
    }
    all
}

/// Faces that give these totals again. There are none where it is unknown which of several groups
/// had the dropped dice.
pub fn faces(rolls: &[Roll]) -> Option<Vec<i64>> {
    let mut all = Vec::new();
    for roll in rolls {
        let faces = [&roll.dice[..], &roll.dropped].concat();
        let mut left = faces.iter().copied();
        let dice = Dice::parse(&roll.notation).ok()?;
        let again = dice.roll_with(|sides| left.next().filter(|face| *face <= sides).ok_or(()));
        if again.ok()?.total != roll.total {
            return None;
        }
        all.extend(faces);
    }
    Some(all)
}
