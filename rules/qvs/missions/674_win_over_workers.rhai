import "rules/qvs/lib/missions" as missions;
import "rules/qvs/lib/workers" as workers;

const MISSION = #{ number: 674, name: "Win over Social Workers", enabled: #{ setting: "missions" } };

fn run(ship, args) {
    let planet = missions::own_planet(ship);
    let rivals = ship.player.game.players.filter(|player| player != ship.player && workers::on(planet, player) > 0);
    if rivals.is_empty() {
        refuse("NO_WORKERS");
    }
    let price = qvs.setting("XMswWINOVERMC");
    let won = 0;
    for rival in rivals {
        let count = missions::affordable(ship, price, workers::on(planet, rival));
        if count > 0 {
            ship.money -= count * price;
            won += count;
            workers::win_over(planet, ship.player, rival, count);
            qvs.tell(rival, "workers-lost", #{ planet: planet, count: count });
        }
    }
    if won == 0 {
        refuse("NO_MONEY");
    }
    qvs.tell(ship.player, "workers", #{ ship: ship, planet: planet, deed: "won", count: won });
}
