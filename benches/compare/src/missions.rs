//! A loop over a fleet in an action, which moves the ships as a QVS mission would.

use mlua::{Function, Lua};
use rulekeeper::{Loader, Sources, World};

use crate::race::{Turn, race, timed};

const SHIPS: i64 = 500;
const SHIP: &str = r#"{ "id": "ship", "name": "Ship", "elementType": "ship", "constructor": "rules/ship.rhai",
    "inputs": { "fuel": { "label": "Fuel", "type": "integer" }, "mass": { "label": "Mass", "type": "integer" },
                "x": { "label": "X", "min": 0, "max": 3999 } }, "actions": { "fly": {} } }"#;
const RHAI: &str = r#"fn fly(self) {
    let sum = 0;
    for ship in element.all("ship") {
        if ship.fuel > 10 { ship.x = (ship.x + min(ship.fuel * 100 / ship.mass, 81)) % 4000; }
        sum += ship.x;
    }
    say(`${sum}`);
}"#;
const LUA: &str = "local ships, min = ..., math.min
return function()
    local sum = 0
    for _, ship in ipairs(ships) do
        if ship.fuel > 10 then ship.x = (ship.x + min(ship.fuel * 100 // ship.mass, 81)) % 4000 end
        sum = sum + ship.x
    end
    return sum
end";

fn fleet() -> impl Iterator<Item = [(&'static str, i64); 3]> {
    (1..=SHIPS).map(|id| [("fuel", id * 7 % 200), ("mass", 50 + id), ("x", id)])
}

fn ours(loader: Loader) -> Turn<'static> {
    let files = [("frameworks/ship.json", SHIP), ("rules/ship.rhai", RHAI)];
    let mut world = World::new(&loader.load(&Sources::from_iter(files)).unwrap(), 0);
    let mut create = |fields: [(&str, i64); 3]| {
        world
            .create("ship", fields.map(|(key, value)| (key, value.into())))
            .unwrap()
    };
    let ships: Vec<_> = fleet().map(&mut create).collect();
    timed(move || {
        let entry = world.act(&ships[0], "fly", []).unwrap();
        assert!(entry.writes.len() > 450);
        entry.said[0].parse().unwrap()
    })
}

pub fn run() {
    let lua = Lua::new();
    let tables = lua
        .create_sequence_from(fleet().map(|fields| lua.create_table_from(fields).unwrap()))
        .unwrap();
    let fly: Function = lua.load(LUA).call(tables).unwrap();
    race(
        "An action that moves 500 ships, for each ship",
        SHIPS as usize,
        vec![
            ("Lua 5.4, ships as tables", timed(|| fly.call(()).unwrap())),
            ("Rulekeeper", ours(Loader::new())),
            (
                "Rulekeeper, interpreted",
                ours(Loader::new().interpret(true)),
            ),
        ],
    );
}
