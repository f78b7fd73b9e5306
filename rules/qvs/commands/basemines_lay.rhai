// An example add-on, with basemines_sweep.rhai. It is off until qvs.json has "exampleBaseMines": true.
// `basemines: lay 17 20` turns up to 20 torpedoes of the starbase at planet 17 into mines around it.

const COMMAND = #{
    addon: "basemines",
    verb: "lay",
    arguments: #{ planet: "planet", torpedoes: "integer" },
    enabled: #{ setting: "exampleBaseMines" },
    settings: #{ exampleBaseMines: false },
};

fn run(player, args) {
    let planet = args.planet;
    if planet.base?.owner != player.id {
        refuse("NO_BASE", "you have no starbase there.");
    }
    let field = qvs.within("minefield", planet.x, planet.y, 0).find(|it| it.owner == player.id && !it.web);
    let room = qvs.config("MaximumMinefieldRadius", player) ** 2 - (field?.units ?? 0);
    let units = use_torpedoes(planet.base, args.torpedoes, room);
    if units == 0 {
        refuse("NOTHING_TO_DO", "the base has no torpedo to lay, or its minefield is as large as it can be.");
    }
    if field == () {
        field = qvs.lay_minefield(#{ x: planet.x, y: planet.y, owner: player, units: units });
    } else {
        field.units += units;
    }
    qvs.report(player, "minefield", #{ id: field.id, planet: planet, reason: "laid" });
    qvs.message(player, #{
        title: "Mines laid",
        about: field,
        lines: [`${planet.name} has laid ${units} mines.`, `Field ${field.id} now has ${field.units}, radius ${field.radius}.`],
    });
}

// The best torpedoes go first. Each gives the square of its type in mines. Returns the mines.
private fn use_torpedoes(base, most, room) {
    let units = 0;
    for kind in range(10, 0, -1) {
        let count = min(min(most, base[`torpedoes_${kind}`]), (room - units) / kind ** 2);
        if count > 0 {
            base[`torpedoes_${kind}`] -= count;
            most -= count;
            units += count * kind ** 2;
        }
    }
    units
}
