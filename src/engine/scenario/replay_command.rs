//! The command that makes an entry of the journal again.

use indexmap::IndexMap;

use crate::diagnostic::Result;
use crate::dice::Roll;
use crate::engine::command::{Command, Order, Plan, StepChange};
use crate::engine::framework::LEVEL;
use crate::engine::state::{Change, Entry, Request};
use crate::engine::world::World;
use crate::value::{Element, Value, Values, borrowed};

/// The command that asks for what an entry did. Picks and columns show only in its writes.
pub fn command_of(entry: &Entry, world: &World) -> Result<Command> {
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
    // A framework may have an action with any of these ids.
    let framework = world
        .project()
        .rules()
        .frameworks
        .get(entry.element.framework());
    let is_own_request = framework.is_none_or(|framework| !framework.actions.contains_key(id));
    Ok(match id {
        "row.add" => Command::add_row(&name("list"), borrowed(&columns_of(entry))),
        "row.set" => Command::set_row(&name("row"), borrowed(&columns_of(entry))),
        "row.remove" => Command::remove_row(&name("row")),
        "level.add" => build(Some(StepChange::Add(arguments.clone()))),
        "level.set" => build(Some(StepChange::Change(level, decisions))),
        "level.cut" => build(Some(StepChange::Cut(level))),
        "choice.pick" => build(None),
        "combat.start" => Command::start_combat(),
        "combat.next" if is_own_request => Command::next_turn(),
        "combat.end" if is_own_request => Command::end_combat(),
        "combat.join" if is_own_request => Command::join_combat(entry.element.id()),
        "combat.leave" if is_own_request => Command::leave_combat(entry.element.id()),
        "element.delete" if is_own_request => Command::remove(entry.element.id()),
        "time.pass" if is_own_request => Command::pass_time(
            arguments
                .get("amount")
                .and_then(Value::as_integer)
                .unwrap_or(0),
        ),
        "field.pin" if is_own_request => Command::pin(borrowed(arguments)),
        "field.unpin" if is_own_request => Command::unpin(
            arguments
                .values()
                .flat_map(Value::items)
                .filter_map(Value::as_text),
        ),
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
    let mut slots = IndexMap::new();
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

/// Faces that give these rolls again, if their records show them.
pub fn faces(rolls: &[Roll]) -> Option<Vec<i64>> {
    let of_each: Option<Vec<Vec<i64>>> = rolls.iter().map(Roll::faces).collect();
    Some(of_each?.concat())
}
