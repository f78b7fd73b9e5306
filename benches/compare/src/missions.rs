//! A loop over a fleet in an action. Like a QVS mission it may write, so it is never lowered.

use std::time::Instant;

use mlua::{Function, Lua};
use rulekeeper::{Project, Sources, World};

use crate::race::{Turn, race};

const SHIPS: i64 = 500;
const SHIP: &str = r#"{ "id": "ship", "name": "Ship", "elementType": "ship", "constructor": "rules/ship.rhai",
    "inputs": { "fuel": { "label": "Fuel", "type": "integer" }, "mass": { "label": "Mass", "type": "integer" } }, "actions": { "survey": {} } }"#;
const RHAI: &str = r#"fn survey(self) {
    let range = 0;
    for ship in element.all("ship") { if ship.fuel > 10 { range += min(ship.fuel * 100 / ship.mass, 81); } }
    say(`${range}`);
}"#;
const LUA: &str = "local ships, min = ..., math.min
    return function()
        local range = 0
        for _, ship in ipairs(ships) do if ship.fuel > 10 then range = range + min(ship.fuel * 100 // ship.mass, 81) end end
        return range
    end";

fn timed<'a>(mut work: impl FnMut() -> i64 + 'a) -> Turn<'a> {
    Box::new(move || {
        let start = Instant::now();
        let checksum = work();
        (start.elapsed(), checksum)
    })
}

pub fn run() {
    let fleet = (1..=SHIPS).map(|id| [("fuel", id * 7 % 200), ("mass", 50 + id)]);
    let mut world = World::new(
        &Project::load(&Sources::from_iter([
            ("frameworks/ship.json", SHIP),
            ("rules/ship.rhai", RHAI),
        ]))
        .unwrap(),
        0,
    );
    let ships: Vec<_> = fleet
        .clone()
        .map(|fields| {
            world
                .create("ship", fields.map(|(key, value)| (key, value.into())))
                .unwrap()
        })
        .collect();
    let lua = Lua::new();
    let tables = lua
        .create_sequence_from(fleet.map(|fields| lua.create_table_from(fields).unwrap()))
        .unwrap();
    let survey: Function = lua.load(LUA).call(tables).unwrap();
    let ours = timed(|| {
        world.act(&ships[0], "survey", []).unwrap().said[0]
            .parse()
            .unwrap()
    });
    race(
        "An interpreted loop over 500 ships, for each ship",
        SHIPS as usize,
        vec![
            ("Rulekeeper", ours),
            (
                "Lua 5.4, ships as tables",
                timed(|| survey.call(()).unwrap()),
            ),
        ],
    );
}
