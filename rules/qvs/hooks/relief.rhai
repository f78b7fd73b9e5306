// An example of a rule that belongs to no ship. It is off until qvs.json has "exampleRelief": true.
// The player with the lowest Q value gets money on his first planet.

const HOOK = #{
    enabled: #{ setting: "exampleRelief" },
    settings: #{
        exampleRelief: false,
        reliefMoney: #{ default: 500, min: 0, max: 10000 },
    },
};

fn after_missions(game) {
    let player = qvs.sorted(game.contenders, "q").find(|player| !player.planets.is_empty());
    if player != () {
        let planet = player.planets[0];
        planet.money += qvs.setting("reliefMoney");
        qvs.tell(player, "relief", #{ planet: planet, money: qvs.setting("reliefMoney") });
    }
}
