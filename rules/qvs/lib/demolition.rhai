import "rules/qvs/lib/goods" as goods;
import "rules/qvs/lib/missions" as missions;

// Pulls down all but `left` of a structure. The planet gets back what they cost: money and one supply each.
fn pull_down(ship, structure, left, price) {
    if !ship.is_armed {
        refuse("UNARMED");
    }
    let planet = if qvs.setting("pullDownAnywhere") { missions::any_planet(ship) } else { missions::own_planet(ship) };
    let count = planet[structure] - max(left, 0);
    if count <= 0 {
        refuse("NOTHING_TO_DO");
    }
    let refund = #{ money: count * price, supplies: count };
    if !goods::fits(planet, refund) {
        refuse("NO_ROOM");
    }
    planet[structure] -= count;
    goods::deposit(planet, refund);
    qvs.tell(ship.player, "pulled-down", #{ ship: ship, planet: planet, structure: structure, count: count });
}
