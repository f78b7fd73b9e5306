//! A world's journal as a scenario that plays it again.

use serde_json::{Map, Value as Json, json};

use super::step::Step;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::{Dice, Roll};
use crate::engine::runtime::Birth;
use crate::engine::state::{Change, Entry, Request};
use crate::engine::world::World;
use crate::value::{Element, Value, Values};

/// Each step expects what it says and the fields that it changes, as today's rules give them.
pub fn record(played: &World, id: &str) -> Result<Json> {
    let mut world = World::new(&played.project, played.seed);
    let mut elements = Vec::new();
    for Birth {
        framework,
        id,
        inputs,
        rolls,
    } in played.births.iter().cloned()
    {
        elements.push(world.create_named(&framework, id, inputs, rolls)?);
    }
    let nobody = || Diagnostic::error("reference.element", "the world has no element");
    let (own, (first, others)) = elements
        .first()
        .zip(played.births.split_first())
        .ok_or_else(nobody)?;
    let mut scenario = json!({ "id": id, "seed": played.seed });
    extend(&mut scenario, birth(first));
    let others: Map<_, _> = others
        .iter()
        .map(|other| (other.id.clone(), birth(other)))
        .collect();
    let at_creation = fields(&mut world, own)?
        .into_iter()
        .filter(|(_, value)| !is_blank(value))
        .collect::<Map<_, _>>();
    extend(
        &mut scenario,
        json!({ "others": others, "expectedValues": at_creation }),
    );
    let steps = (1..).zip(played.journal()).map(|(number, entry)| {
        replay(&mut world, entry, own).map_err(|error| {
            error.with_hint(format!("entry {number} of the journal no longer plays"))
        })
    });
    extend(
        &mut scenario,
        json!({ "actions": steps.collect::<Result<Vec<_>>>()? }),
    );
    Ok(scenario)
}

fn birth(
    Birth {
        framework,
        inputs,
        rolls,
        ..
    }: &Birth,
) -> Json {
    json!({ "framework": framework, "parameters": inputs, "poolRolls": rolls })
}

/// Adds the keys of `more` that say something.
fn extend(object: &mut Json, more: Json) {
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
    if world.store.living(element).is_err() {
        return Ok(Map::new());
    }
    let sheet = world.sheet(element)?;
    let rows = sheet
        .rows
        .into_iter()
        .map(|(key, rows)| (key, rows.into_iter().map(|(row, _)| row).collect()));
    let all = sheet
        .values
        .into_iter()
        .chain(sheet.modifiers)
        .chain(sheet.lists)
        .chain(rows);
    Ok(all.map(|(key, value)| (key, json!(value))).collect())
}

fn replay(world: &mut World, entry: &Entry, own: &Element) -> Result<Json> {
    let element = world.element_named(entry.element.id())?;
    let mut step = if element == *own {
        json!({})
    } else {
        json!({ "element": element.id() })
    };
    let (key, value, details) = request(world, entry)?;
    step[key] = value;
    extend(&mut step, details);
    extend(&mut step, json!({ "rolls": faces(&entry.rolls) }));
    let before = fields(world, &element)?;
    let unplayable =
        |error: serde_json::Error| Diagnostic::error("save.damaged", error.to_string());
    serde_json::from_value::<Step>(step.clone())
        .map_err(unplayable)?
        .ask(world, &element)?;
    let mut changed = fields(world, &element)?;
    changed.retain(|key, value| before.get(key) != Some(value));
    let said = world.journal().last().map(|entry| &entry.said);
    extend(
        &mut step,
        json!({ "expectedSaid": said, "expectedValuesAfter": changed }),
    );
    Ok(step)
}

/// The step's key that asks for what an entry did, its value, and the keys that go with it.
fn request(world: &World, entry: &Entry) -> Result<(&'static str, Json, Json)> {
    let (id, arguments) = match &entry.request {
        Request::Edit { inputs } => return Ok(("edit", json!(inputs), Json::Null)),
        Request::Action { id, arguments } => (id.as_str(), &**arguments),
    };
    let (mut picks, mut columns) = (Map::new(), Values::new());
    for write in entry
        .writes
        .iter()
        .filter(|write| write.element == entry.element)
    {
        match &write.change {
            Change::Pick {
                path,
                picks: picked,
            } => drop(picks.insert(path.clone(), picked.iter().map(Element::id).collect())),
            Change::RowAdd { columns: given, .. } => columns.extend(given.clone()),
            Change::RowSet { column, value, .. } => {
                drop(columns.insert(column.clone(), value.clone()))
            }
            _ => {}
        }
    }
    let mut decisions = arguments.clone();
    let level = decisions.remove("level");
    Ok(match id {
        "row.add" => (
            "addRow",
            json!(arguments.get("list")),
            json!({ "parameters": columns }),
        ),
        "row.set" => (
            "setRow",
            json!(arguments.get("row")),
            json!({ "parameters": columns }),
        ),
        "row.remove" => ("removeRow", json!(arguments.get("row")), Json::Null),
        "level.add" => ("levelUp", json!(arguments), json!({ "picks": picks })),
        "level.set" => (
            "rebuild",
            json!({ "level": level, "with": decisions, "dropInvalid": true }),
            json!({ "picks": picks }),
        ),
        "level.cut" => (
            "rebuild",
            json!({ "to": level, "dropInvalid": true }),
            json!({ "picks": picks }),
        ),
        "choice.pick" => ("picks", picks.into(), Json::Null),
        "combat.start" => ("startCombat", true.into(), Json::Null),
        _ => {
            let action = world
                .project
                .rules()
                .framework(entry.element.framework())?
                .1
                .action(id)?;
            let is_choice = |(key, _): &(String, Value)| action.choose.contains_key(key);
            let (choose, parameters): (Values, Values) =
                arguments.clone().into_iter().partition(is_choice);
            (
                "action",
                id.into(),
                json!({ "parameters": parameters, "choose": choose }),
            )
        }
    })
}

/// Faces that give these totals again. Among several groups it may be unknown which had the dropped ones.
pub fn faces(rolls: &[Roll]) -> Option<Vec<i64>> {
    let of_roll = |roll: &Roll| {
        let faces = [&roll.dice[..], &roll.dropped].concat();
        let mut left = faces.iter().copied();
        let again = Dice::parse(&roll.notation)
            .ok()?
            .roll_with(|sides| left.next().filter(|face| *face <= sides).ok_or(()));
        (again.ok()?.total == roll.total).then_some(faces)
    };
    Some(
        rolls
            .iter()
            .map(of_roll)
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}
