//! What a random game has for add-ons: objects in space, alliances, commands and stages.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::explore::Chance;
use crate::qvs::phost::{ALLIANCE_LEVELS, Stage};
use crate::qvs::program::command::{ArgumentKind, Command};

pub const PLANETS: i64 = 4;
pub const SHIPS: i64 = 10;
const MOST_COMMANDS: usize = 6;

/// The place of a planet, or empty space for a higher number.
pub fn x_of(place: i64) -> i64 {
    2000 + 40 * (place - 1)
}

fn any_x(chance: &mut Chance) -> i64 {
    x_of(chance.between(1, PLANETS + 1))
}

/// Up to `most` objects, each made from its id.
fn some(chance: &mut Chance, most: usize, make: impl Fn(&mut Chance, usize) -> Json) -> Json {
    let count = chance.below(most + 1);
    (1..=count).map(|id| make(chance, id)).collect()
}

/// Adds to a game whose planets and ships belong to these two players.
pub fn add_space(chance: &mut Chance, players: [i64; 2], game: &mut Json) {
    game["minefields"] = some(chance, 3, |chance, id| {
        let (owner, units) = (players[chance.below(2)], chance.between(1, 22_500));
        json!({ "id": id, "x": any_x(chance), "owner": owner, "units": units, "web": chance.one_in(4) })
    });
    game["ionStorms"] = some(chance, 1, |chance, id| {
        let (radius, voltage) = (chance.between(1, 500), chance.between(1, 1000));
        json!({ "id": id, "x": any_x(chance), "radius": radius, "voltage": voltage })
    });
    game["wormholes"] = some(chance, 1, |chance, id| {
        let mass = chance.between(1, 30_000) * if chance.one_in(4) { -1 } else { 1 };
        json!({ "id": id, "start_x": any_x(chance), "end_x": any_x(chance), "mass": mass })
    });
    game["ufos"] = some(
        chance,
        1,
        |chance, id| json!({ "id": id, "x": any_x(chance) }),
    );
    game["alliances"] = some(chance, 2, |chance, side| {
        let levels: Vec<_> = ALLIANCE_LEVELS
            .iter()
            .filter(|_| !chance.one_in(3))
            .collect();
        json!({ "from": players[side - 1], "to": players[2 - side], "levels": levels })
    });
    for ship in game["ships"].as_array_mut().into_iter().flatten() {
        if chance.one_in(6) {
            ship["cloaked"] = true.into();
        }
    }
    for base in game["bases"].as_array_mut().into_iter().flatten() {
        base[format!("torpedoes_{}", chance.between(1, 10))] = chance.between(0, 500).into();
        base["beam_tech"] = chance.between(1, 10).into();
        base["defense"] = chance.between(0, 200).into();
    }
}

/// The entries of a scenario's `turns` that make up one turn.
pub fn runs_of_a_turn(
    chance: &mut Chance,
    players: [i64; 2],
    commands: &[Command],
    stages: &BTreeSet<Stage>,
) -> Vec<Json> {
    let mut main_run = json!({});
    if !commands.is_empty() {
        main_run["commands"] = some(chance, MOST_COMMANDS, |chance, _| {
            let command = &commands[chance.below(commands.len())];
            command_line(chance, players, command).into()
        });
    }
    let mut runs: Vec<Json> = stages
        .iter()
        .map(|stage| json!({ "stage": stage.name() }))
        .collect();
    runs.insert(stages.range(..=Stage::SHIP_BUILDING).count(), main_run);
    runs
}

fn command_line(chance: &mut Chance, players: [i64; 2], command: &Command) -> String {
    let player = players[usize::from(chance.one_in(4))];
    let mut line = format!("{player}: {}: {}", command.addon, command.verb);
    for (_, kind) in command.arguments() {
        let word = match kind {
            ArgumentKind::Integer if chance.one_in(3) => {
                chance.between(i32::MIN.into(), i32::MAX.into()).to_string()
            }
            ArgumentKind::Integer => chance.between(-1, 100).to_string(),
            ArgumentKind::Text => "Großer Bär ".repeat(1 + chance.below(4)),
            ArgumentKind::Ship => chance.between(1, SHIPS).to_string(),
            ArgumentKind::Planet => chance.between(1, PLANETS).to_string(),
            ArgumentKind::Player => players[chance.below(2)].to_string(),
        };
        line += &format!(" {}", word.trim_end());
    }
    line
}
