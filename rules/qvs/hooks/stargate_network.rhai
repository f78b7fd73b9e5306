// An example add-on that acts twice in a turn. It is off until qvs.json has "exampleStargates": true.
// Players open gates with commands/stargate_open.rhai. Before movement, a ship at a gate jumps to the
// gate that its friendly code names. A gate serves its planet's owner, and the allies who are granted
// the planet level.

const HOOK = #{
    enabled: #{ setting: "exampleStargates" },
    stages: ["Movement"],
    settings: #{ exampleStargates: false, stargateFuel: #{ default: 10, min: 0, max: 10000 } },
};
const CYAN = 11;

fn at_stage(game, stage) {
    let by_code = #{};
    for gate in gates() {
        by_code[gate.kept.stargate] = gate;
    }
    for ship in element.all("ship") {
        if ship.friendly_code in by_code && ship.planet != () && "stargate" in ship.planet.kept {
            jump(ship, ship.planet, by_code[ship.friendly_code]);
        }
    }
}

// Each client shows the gates that its player may use.
fn after_missions(game) {
    for gate in gates() {
        for player in game.contenders.filter(|player| serves(gate, player)) {
            qvs.report(player, "object", #{
                id: 1000 + gate.id,
                x: gate.x,
                y: gate.y,
                colour: CYAN,
                name: `Stargate ${gate.kept.stargate}`,
                info1: gate.player.name,
            });
        }
    }
}

private fn gates() {
    element.all("planet").filter(|planet| "stargate" in planet.kept)
}

private fn serves(gate, player) {
    gate.player != () && (gate.player == player || qvs.grants(gate.player, player, "planets"))
}

private fn jump(ship, origin, target) {
    if origin == target || !serves(origin, ship.player) || !serves(target, ship.player) {
        return;
    }
    let fuel = qvs.setting("stargateFuel");
    if ship.fuel < fuel {
        qvs.message(ship.player, #{ title: "Stargate", about: ship, lines: [`${ship.name} needs ${fuel} kt of fuel to jump.`] });
        return;
    }
    ship.fuel -= fuel;
    ship.x = target.x;
    ship.y = target.y;
    // The waypoint is relative, and would otherwise come along.
    ship.waypoint_dx = 0;
    ship.waypoint_dy = 0;
    qvs.message(ship.player, #{ title: "Stargate", about: ship, lines: [`${ship.name} has jumped to ${target.name}.`] });
}
