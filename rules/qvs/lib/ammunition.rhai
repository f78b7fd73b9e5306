import "rules/qvs/lib/goods" as goods;
import "rules/qvs/lib/missions" as missions;

const MOST_BY_CODE = 65535;

// Fills the hold from the planet's goods. `kind` is for the message.
fn make(ship, args, cost, kind) {
    let planet = missions::own_planet(ship);
    if ship.free_hold <= 0 {
        refuse("HOLD_FULL");
    }
    let wanted = missions::up_to(if args.by_code { MOST_BY_CODE } else { args.intercept }, ship.free_hold);
    let count = goods::affordable(planet, cost, wanted);
    if count <= 0 {
        refuse("NO_GOODS");
    }
    goods::pay(planet, cost, count);
    ship.ammo += count;
    qvs.tell(ship.player, "ammo-made", #{ ship: ship, planet: planet, kind: kind, count: count });
}
