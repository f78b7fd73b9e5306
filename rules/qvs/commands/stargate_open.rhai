// Part of the example add-on in hooks/stargate_network.rhai.
// `stargate: open 17` builds a gate at planet 17, which pays for it.

const COMMAND = #{
    addon: "stargate",
    verb: "open",
    arguments: #{ planet: "planet" },
    enabled: #{ setting: "exampleStargates" },
    settings: #{ stargatePrice: #{ default: 500, min: 0, max: 100000 } },
};
const MOST_GATES = 99;

fn run(player, args) {
    let planet = args.planet;
    if planet.owner != player.id {
        refuse("NOT_YOURS", "that planet is not yours.");
    }
    if "stargate" in planet.kept {
        refuse("HAS_GATE", "that planet has a gate already.");
    }
    if planet.money < qvs.setting("stargatePrice") {
        refuse("NO_MONEY", `a gate costs ${qvs.setting("stargatePrice")} megacredits.`);
    }
    let number = (player.game.kept.get("stargates") ?? 0) + 1;
    if number > MOST_GATES {
        refuse("NO_SLOT");
    }
    player.game.kept.stargates = number;
    planet.money -= qvs.setting("stargatePrice");
    planet.kept.stargate = if number < 10 { `g0${number}` } else { `g${number}` };
    qvs.message(player, #{
        title: "Stargate opened",
        about: planet,
        lines: [`${planet.name} has a gate.`, `A ship at another gate jumps here with the friendly code ${planet.kept.stargate}.`],
    });
}
