//! What a turn costs in fights of several sizes, and what an event costs that nobody handles.

use std::time::Instant;

use rulekeeper::{Command, Project, Sources, World};
use serde_json::json;

use crate::race::median;

const RUNS: usize = 7;
const EMITS: i64 = 20_000;

const RULES: &str = r#"
    fn create(input) { #{ turns: 0 } }
    fn guard(self) { 10 + self.mod_guard }
    fn count(self, event) { self.turns += 1; }
    fn brace(self) { effect.add(self, "mod_guard", 1, "Braced", #{ until: "turn.start" }); }
    fn hoard(self, args) {
        for i in 0..args.count { effect.add(self, "mod_guard", 1, "Oath", #{ until: ["combat.end", #{ time: 1000000 }] }); }
    }
    fn shout(self, args) { for i in 0..args.count { event.emit(self, "shout"); } }
    fn idle(self, args) { for i in 0..args.count { element.id(self); } }
"#;

fn project() -> Project {
    let count = json!({ "parameters": { "count": { "label": "Count", "min": 0 } } });
    let fighter = json!({
        "id": "fighter", "name": "Fighter", "elementType": "character", "constructor": "rules/fighter.rhai",
        "inputs": { "speed": { "label": "Speed", "min": 0 }, "pace": { "label": "Pace", "defaultValue": 6 } },
        "modifiers": { "mod_guard": { "label": "Guard" } },
        "combat": { "initiative": "speed", "defence": "guard", "roundTime": "pace" },
        "on": { "turn.start": "count" },
        "actions": { "brace": {}, "hoard": count, "shout": count, "idle": count },
    });
    let files = [
        ("frameworks/fighter.json", fighter.to_string()),
        ("rules/fighter.rhai", RULES.to_owned()),
    ];
    Project::load(&Sources::from_iter(files)).unwrap()
}

/// Each turn runs a handler, ends one duration, and has an action that adds the next. One more fighter
/// stays out of the fight, and has `other_timers`. Gives the seconds for the whole fight.
fn fight(project: &Project, combatants: usize, rounds: usize, other_timers: i64) -> f64 {
    let mut world = World::new(project, 1);
    let mut fighters = Vec::new();
    for speed in (0..=combatants as i64).rev() {
        fighters.push(world.create("fighter", [("speed", speed.into())]).unwrap());
    }
    let bystander = fighters.pop().unwrap();
    world.start_combat().unwrap();
    world
        .execute(&Command::leave_combat(bystander.id()))
        .unwrap();
    world
        .act(&bystander, "hoard", [("count", other_timers.into())])
        .unwrap();
    let start = Instant::now();
    for fighter in fighters.iter().cycle().take(combatants * rounds) {
        world.act(fighter, "brace", []).unwrap();
        world.execute(&Command::next_turn()).unwrap();
    }
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(
        world.get(&fighters[1], "turns").unwrap(),
        (rounds as i64).into()
    );
    assert_eq!(
        world.durations().len(),
        combatants - 1 + other_timers as usize
    );
    seconds
}

fn calls(project: &Project, action: &str) -> f64 {
    let mut world = World::new(project, 1);
    let fighter = world.create("fighter", [("speed", 1.into())]).unwrap();
    let start = Instant::now();
    world
        .act(&fighter, action, [("count", EMITS.into())])
        .unwrap();
    start.elapsed().as_secs_f64()
}

pub fn run() {
    let project = project();
    println!("A fight: in all, and for each turn");
    for (combatants, rounds, timers) in
        [(20, 100, 0), (20, 1000, 0), (200, 100, 0), (20, 100, 2000)]
    {
        let seconds = median((0..RUNS).map(|_| fight(&project, combatants, rounds, timers)));
        let name = format!("{combatants} combatants, {rounds} rounds, {timers} other timers");
        println!(
            "  {name:<50}{:>8.1} ms{:>8.1} µs",
            seconds * 1e3,
            seconds * 1e6 / (combatants * rounds) as f64
        );
    }
    println!("A call in a script's loop");
    for (name, action) in [
        ("`event.emit` that nobody handles", "shout"),
        ("`element.id`", "idle"),
    ] {
        let seconds = median((0..RUNS).map(|_| calls(&project, action)));
        println!("  {name:<50}{:>8.0} ns", seconds * 1e9 / EMITS as f64);
    }
}
