// `basemines: sweep 17` has the starbase at planet 17 sweep the hostile minefields in its reach, once a turn.

const COMMAND = #{
    addon: "basemines",
    verb: "sweep",
    arguments: #{ planet: "planet" },
    enabled: #{ setting: "exampleBaseMines" },
    settings: #{ baseSweepRange: #{ default: 20, min: 0, max: 1000 } },
};

fn run(player, args) {
    let planet = args.planet;
    if planet.base?.owner != player.id {
        refuse("NO_BASE", "you have no starbase there.");
    }
    if planet.kept.get("swept_in") == player.game.turn {
        refuse("SWEPT", "this base has swept already in this turn.");
    }
    planet.kept.swept_in = player.game.turn;
    // A base has a beam for each 20 points of defense, and one more.
    let power = (1 + planet.base.defense / 20) * planet.base.beam_tech ** 2 * (qvs.config("MineSweepRate", player) ?? 4);
    let reach = qvs.setting("baseSweepRange");
    let count = 0;
    for field in qvs.within("minefield", planet.x, planet.y, reach + widest_radius(player.game)) {
        let is_friendly = field.owner == player.id || (field.player != () && qvs.grants(field.player, player, "mines"));
        if !is_friendly && qvs.distance(planet, field) <= reach + field.radius {
            sweep(player, planet, field, min(power, field.units));
            count += 1;
        }
    }
    if count == 0 {
        say(`${planet.name} found no hostile mines in its reach.`);
    }
}

private fn widest_radius(game) {
    let widest = 0;
    for player in game.players {
        widest = max(widest, max(qvs.config("MaximumMinefieldRadius", player), qvs.config("MaximumWebMinefieldRadius", player)));
    }
    widest
}

private fn sweep(player, planet, field, units) {
    field.units -= units;
    qvs.report(player, "minefield", #{ id: field.id, reason: "swept" });
    qvs.message(player, #{
        title: "Mines swept",
        about: field,
        lines: [`${planet.name} has swept ${units} mines.`, `Field ${field.id} has ${field.units} left.`],
    });
}
