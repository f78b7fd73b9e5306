//! `rulekeeper combat`

use std::path::Path;

use super::arguments::{Blow, Combat, Deed};
use super::console::{Console, Ending, Status};
use super::disk::load_project;
use super::render::{shown, table};
use super::save_file::SaveFile;
use crate::engine::world::Combatant;
use crate::value::Value;

pub fn run(combat: &Combat, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &combat.file, console)?;
    let mut file = SaveFile::open(&project, &combat.file, console)?;
    let world = &mut file.world;
    match &combat.deed {
        None => {}
        Some(Deed::Start) => drop(world.start_combat()?),
        Some(Deed::Damage(Blow { element, amount })) => {
            world.damage(&world.element_named(element)?, *amount)?;
        }
        Some(Deed::Heal(Blow { element, amount })) => {
            world.heal(&world.element_named(element)?, *amount)?;
        }
    }
    let combatants = world.combatants()?;
    file.save_and_report(console)?;
    console.data(serde_json::json!({ "combatants": combatants }));
    let heading = ["initiative", "id", "name", "health", "defence", ""].map(str::to_owned);
    console.line(match combatants.is_empty() {
        true => "No element of this world has combat roles.".to_owned(),
        false => table([heading].into_iter().chain(combatants.iter().map(line))),
    });
    Ok(Status::Fine)
}

fn line(
    Combatant {
        element,
        name,
        health,
        maximum,
        defence,
        initiative,
        defeated,
    }: &Combatant,
) -> [String; 6] {
    let health = if *maximum == Value::Null {
        shown(health)
    } else {
        format!("{} / {maximum}", shown(health))
    };
    let state = if *defeated { "defeated" } else { "" };
    [
        shown(initiative),
        element.id().to_owned(),
        name.clone(),
        health,
        shown(defence),
        state.to_owned(),
    ]
}
