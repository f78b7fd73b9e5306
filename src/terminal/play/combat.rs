//! `rulekeeper combat`

use serde_json::json;

use super::save_file::SaveFile;
use crate::terminal::arguments::{Combat, CombatRequest};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{HEADING, shown, styled, table};
use crate::view::{DurationView, FightView};
use crate::workspace::{Failure, Workspace};
use crate::{Combatant, Command, Value};

pub fn run(combat: &Combat, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&combat.file, workspace, console)?;
    if let Some(request) = &combat.request {
        match file.play(command_for(request), &combat.table, console) {
            // Where nobody can start a fight, `start` only lists the combatants.
            Err(Failure::Rules(error))
                if matches!(request, CombatRequest::Start)
                    && error.refusal() == Some("NO_SUCH_ROLE")
                    && error.diagnostics()[0].place.is_none() => {}
            other => other?,
        }
    }
    file.let_go();
    let world = &mut file.world;
    let (combatants, fight, durations) = (world.combatants()?, world.fight(), world.durations());
    console.data(json!({
        "combatants": combatants,
        "round": fight.as_ref().map_or(0, |fight| fight.round),
        "turn": fight.as_ref().and_then(|fight| fight.turn.as_ref()),
        "order": fight.as_ref().map_or(&[][..], |fight| &fight.order),
        "time": world.time(),
        "durations": durations,
    }));
    if combatants.is_empty() {
        console.line("No element of this world has combat roles.");
    } else {
        print_combatants(combatants, fight.as_ref(), console);
    }
    print_durations(&durations, console);
    Ok(Status::Fine)
}

fn command_for(request: &CombatRequest) -> Command {
    match request {
        CombatRequest::Start => Command::start_combat(),
        CombatRequest::Next => Command::next_turn(),
        CombatRequest::End => Command::end_combat(),
        CombatRequest::Join { element } => Command::join_combat(element),
        CombatRequest::Leave { element } => Command::leave_combat(element),
        CombatRequest::Damage(blow) => Command::damage(blow.amount).on_id(&blow.element),
        CombatRequest::Heal(blow) => Command::heal(blow.amount).on_id(&blow.element),
    }
}

/// In a fight they come in the order of their turns, and then those who are not in it.
fn print_combatants(
    mut combatants: Vec<Combatant>,
    fight: Option<&FightView>,
    console: &mut Console,
) {
    let position = |combatant: &Combatant| {
        fight?
            .order
            .iter()
            .position(|other| *other == combatant.element)
    };
    combatants.sort_by_cached_key(|combatant| position(combatant).unwrap_or(usize::MAX));
    let mut lines = vec![["initiative", "id", "name", "health", "defence", ""].map(str::to_owned)];
    for combatant in &combatants {
        let has_turn = fight.is_some_and(|fight| fight.turn.as_ref() == Some(&combatant.element));
        let notes = [
            combatant.defeated.then(|| console.phrases.get("defeated")),
            has_turn.then(|| console.phrases.get("has the turn")),
            (fight.is_some() && position(combatant).is_none())
                .then(|| console.phrases.get("not in the fight")),
        ];
        lines.push(line(
            combatant,
            notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ));
    }
    if let Some(fight) = fight {
        let heading = console
            .phrases
            .fill("Round {round}", &[("round", &fight.round)]);
        console.line(styled(HEADING, heading));
    }
    console.line(table(lines));
}

fn print_durations(durations: &[DurationView], console: &mut Console) {
    if !durations.is_empty() {
        console.line(styled(HEADING, console.phrases.get("Running out")));
        console.line(table(durations.iter().map(|duration| {
            [
                duration.holder.id().to_owned(),
                duration.name.clone(),
                duration.until.clone(),
            ]
        })));
    }
}

fn line(combatant: &Combatant, notes: String) -> [String; 6] {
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

    [
        shown(&combatant.initiative),
        combatant.element.id().to_owned(),
        combatant.name.clone(),
        health,
        shown(&combatant.defence),
        notes,
    ]
}
