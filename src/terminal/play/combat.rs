//! `rulekeeper combat`

use super::save_file::SaveFile;
use crate::terminal::arguments::{Combat, Deed};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{shown, table};
use crate::workspace::Workspace;
use crate::{Combatant, Value};

pub fn run(combat: &Combat, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&combat.file, workspace, console)?;
    let world = &mut file.world;
    let entry = match &combat.deed {
        None => None,
        Some(Deed::Start) => world.start_combat()?,
        Some(Deed::Damage(blow)) => {
            Some(world.damage(&world.element(Some(&blow.element))?, blow.amount)?)
        }
        Some(Deed::Heal(blow)) => {
            Some(world.heal(&world.element(Some(&blow.element))?, blow.amount)?)
        }
    };
    let entry = entry.cloned();
    let combatants = world.combatants()?;
    if entry.is_some() {
        file.save_and_report(entry.as_ref(), console)?;
    }
    file.let_go();
    console.data(serde_json::json!({ "combatants": combatants }));
    if combatants.is_empty() {
        console.line("No element of this world has combat roles.");
    } else {
        let heading = ["initiative", "id", "name", "health", "defence", ""].map(str::to_owned);
        console.line(table(
            [heading].into_iter().chain(combatants.iter().map(line)),
        ));
    }
    Ok(Status::Fine)
}

fn line(combatant: &Combatant) -> [String; 6] {
    let mut health = match &combatant.maximum {
        Value::Null => shown(&combatant.health),
        maximum => format!("{} / {maximum}", shown(&combatant.health)),
    };
    if combatant
        .temporary
        .as_number()
        .is_some_and(|more| more > 0.0)
    {
        health = format!("{health} + {}", combatant.temporary);
    }
    let state = if combatant.defeated { "defeated" } else { "" };
    [
        shown(&combatant.initiative),
        combatant.element.id().to_owned(),
        combatant.name.clone(),
        health,
        shown(&combatant.defence),
        state.to_owned(),
    ]
}
