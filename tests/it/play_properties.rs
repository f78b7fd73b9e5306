//! What holds for any play of the arena.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use rulekeeper::{Command, ErrorKind, Project, RunOptions, Sources, Suite, World};
use serde_json::{Value as Json, json};

use crate::arena::{command, everything, files, three_fighters};
use crate::support::*;

static ARENA: LazyLock<Project> = LazyLock::new(|| load(files()));

/// A kind of step, and numbers that choose among whatever the world has by then.
type Move = (usize, [usize; 5]);

fn moves() -> impl Strategy<Value = Vec<Move>> {
    prop::collection::vec((0..30usize, prop::array::uniform5(0..60usize)), 1..45)
}

fn step(world: &World, (kind, [a, b, c, d, e]): Move) -> Json {
    let ids: Vec<&str> = world.elements().map(|element| element.id()).collect();
    if ids.is_empty() {
        return json!({ "create": "fighter" });
    }
    let (one, other) = (ids[a % ids.len()], ids[b % ids.len()]);
    let events = [
        "turn.start",
        "turn.end",
        "round.start",
        "combat.end",
        "damage",
        "time",
    ];
    let boons = [
        "herald", "ward", "bubble", "stupor", "doom", "truce", "charm", "thorns",
    ];
    let (what, boon) = (["effect", "boon", "mark"][c % 3], boons[c % boons.len()]);
    let mut step = match kind {
        _ if kind % 4 == 0 && world.fight().is_none() => json!({ "startCombat": true }),
        0..=6 => json!({ "nextTurn": true }),
        7..=12 => json!({
            "action": "borrow", "choose": { "of": other },
            "parameters": { "what": what, "event": events[d % 6], "count": 1 + e % 3, "next": e % 2 == 0 },
        }),
        13 => json!({ "action": "strike", "choose": { "target": other } }),
        14 => json!({ "action": "take", "choose": { "boon": boon } }),
        15 => json!({ "action": "discard", "choose": { "boon": "charm" } }),
        16 => json!({ "action": (["dispel", "brace", "drop-focus", "gamble"][c % 4]) }),
        17 => json!({ "action": "bless", "choose": { "targets": [other] } }),
        18 => json!({ "action": "summon", "parameters": { "speed": 5 * (c % 4) } }),
        19 => json!({ "action": "banish", "choose": { "target": other } }),
        20 => json!({ "leaveCombat": other }),
        21 => json!({ "joinCombat": other }),
        22 => json!({ "passTime": c % 4 }),
        23 => json!({ "pin": { "guard": c } }),
        24 => json!({ "edit": { "speed": 5 * (c % 4) } }),
        25 => return json!({ "create": "fighter", "parameters": { "speed": 5 * (c % 4) } }),
        26 => json!({ "remove": other }),
        27 => json!({ "endCombat": true }),
        28 => json!({ "startCombat": true }),
        _ => json!({ "damage": c % 5 }),
    };
    step["element"] = json!(one);
    step
}

/// Answers any questions. Gives the receipt or the refusal's code.
fn attempt(world: &mut World, a_move: Move) -> Result<Json, String> {
    let mut command = command(&step(world, a_move));
    loop {
        let error = match world.execute(&command) {
            Ok(receipt) => return Ok(json!(receipt)),
            Err(error) => error,
        };
        assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
        let Some(question) = error.question() else {
            return Err(error.refusal().unwrap().to_owned());
        };
        let answer = &question.options[a_move.1[4] % question.options.len()];
        command = command.with_answer(&question.id, answer.clone());
    }
}

fn reopened(world: &mut World) -> World {
    World::load(&ARENA, "a.json", world.save_with_values().unwrap()).unwrap()
}

/// By holder, key and label: how many effects, entries and rows there are.
fn all_held(world: &mut World) -> BTreeMap<[String; 3], usize> {
    let mut counts = BTreeMap::new();
    for element in world.elements().cloned().collect::<Vec<_>>() {
        let mut count = |key: &str, label: &str| {
            *counts
                .entry([element.id(), key, label].map(str::to_owned))
                .or_default() += 1
        };
        for effect in world.explain(&element, "mod_guard").unwrap().parts {
            count("mod_guard", &effect.name);
        }
        for key in ["boons", "marks"] {
            world
                .get(&element, key)
                .unwrap()
                .elements()
                .for_each(|entry| count(key, entry.id()));
        }
    }
    counts
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn taking_back_gives_the_world_before_and_redo_the_one_after(moves in moves()) {
        let mut world = three_fighters(&ARENA);
        let mut states = vec![everything(&mut world)];
        for a_move in moves {
            match attempt(&mut world, a_move) {
                Ok(_) => states.push(everything(&mut world)),
                Err(_) => prop_assert_eq!(Some(&everything(&mut world)), states.last()),
            }
        }
        let saved = world.save().unwrap();
        for earlier in states.iter().rev().skip(1) {
            world.execute(&Command::take_back()).unwrap();
            prop_assert_eq!(&everything(&mut world), earlier);
        }
        let mut world = reopened(&mut world);
        for later in &states[1..] {
            world.execute(&Command::redo()).unwrap();
            prop_assert_eq!(&everything(&mut world), later);
        }
        prop_assert_eq!(world.save().unwrap(), saved);
    }

    #[test]
    fn saving_opening_and_compacting_change_nothing_that_follows(moves in moves()) {
        let mut live = three_fighters(&ARENA);
        let mut other = live.clone();
        for a_move in moves {
            prop_assert_eq!(attempt(&mut live, a_move), attempt(&mut other, a_move));
            if a_move.1[3] % 4 == 0 {
                other.execute(&Command::compact()).unwrap();
            }
            if a_move.1[2] % 2 == 0 {
                other = reopened(&mut other);
            }
            prop_assert_eq!(everything(&mut live), everything(&mut other));
        }
    }

    #[test]
    fn no_timer_outlives_its_effect_and_no_passing_effect_its_timer(moves in moves()) {
        let mut world = three_fighters(&ARENA);
        for a_move in moves {
            _ = attempt(&mut world, a_move);
            let mut left = all_held(&mut world);
            for duration in world.durations() {
                let name = [duration.holder.id().to_owned(), duration.key, duration.label];
                let count = left.entry(name.clone()).or_default();
                prop_assert!(*count > 0, "{:?} is gone", name);
                *count -= 1;
            }
            // Only a boon that was taken lasts for good, and so the effect of a charm.
            left.retain(|[_, key, label], count| *count > 0 && (key != "boons" || label == "blessing") && label != "Charm");
            prop_assert_eq!(left, BTreeMap::new());
        }
    }

    #[test]
    fn nobody_has_two_turns_in_a_round_and_nobody_who_stays_has_none(moves in moves()) {
        let mut world = three_fighters(&ARENA);
        for a_move in moves {
            _ = attempt(&mut world, a_move);
        }
        let (mut seated, mut waiting, mut done) = (Vec::new(), Vec::new(), Vec::new());
        for write in world.journal().iter().flat_map(|entry| &entry.writes) {
            let id = write.element.id();
            match write.change.op() {
                "combat.join" => seated.push(id),
                "combat.leave" => seated.retain(|other| *other != id),
                "combat.end" => seated.clear(),
                "combat.turn" => {
                    prop_assert!(!done.contains(&id));
                    done.push(id);
                }
                "combat.round" => {
                    prop_assert!(waiting.iter().all(|id| done.contains(id)));
                    (waiting, done) = (seated.clone(), Vec::new());
                }
                _ => {}
            }
            waiting.retain(|id| seated.contains(id));
        }
    }

    #[test]
    fn a_recorded_scenario_passes(moves in moves()) {
        let mut world = three_fighters(&ARENA);
        for a_move in moves {
            _ = attempt(&mut world, a_move);
        }
        let scenario = world.to_scenario("played").unwrap();
        let suite = Suite::from_sources(&ARENA, &Sources::from_iter([("scenarios/played.json", &scenario)]));
        let failures = &suite.run(&RunOptions::default()).outcomes[0].failures;
        prop_assert!(failures.is_empty(), "{}\n{}", failures[0], scenario);
    }
}
