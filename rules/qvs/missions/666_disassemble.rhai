import "rules/qvs/lib/goods" as goods;
import "rules/qvs/lib/missions" as missions;
import "rules/qvs/lib/recycling" as recycling;

const MISSION = #{ number: 666, name: "Disassemble Ship", enabled: #{ setting: "missions" } };

fn run(ship, args) {
    let planet = missions::own_planet(ship);
    if planet.base == () {
        refuse("NO_BASE");
    }
    let remains = recycling::remains(ship);
    if !goods::fits(planet, remains) {
        refuse("NO_ROOM");
    }
    goods::deposit(planet, remains);
    qvs.tell(ship.player, "disassembled", #{ ship: ship, planet: planet });
    qvs.remove(ship);
}
