import "rules/qvs/lib/goods" as goods;

// All that taking a ship apart gives.
fn remains(ship) {
    let remains = goods::of_parts(ship);
    let round = ammo_value(ship);
    for kind in goods::KINDS {
        let recycled = div_floor(remains[kind] * qvs.setting("recyclePercent"), 100);
        remains[kind] = recycled + round[kind] * ship.ammo + ship[kind];
    }
    remains.fuel = ship.fuel;
    remains.clans = ship.clans;
    remains
}

// Ammunition counts at the lowest price, good by good, at which anybody can make it. Otherwise
// making it and taking it apart again would be a source of goods.
private fn ammo_value(ship) {
    if ship.bays > 0 {
        return ship.player.game.lowest_fighter_cost;
    }
    let by_phost = #{ tritanium: 1, duranium: 1, molybdenum: 1, supplies: 0, money: 0 };
    let value = lowest([by_phost, qvs.setting("XMmktpCOST")]);
    value.money += ship.torpedo?.price ?? 0;
    value
}

fn lowest(costs) {
    let lowest = costs[0];
    for cost in costs {
        for kind in goods::KINDS {
            lowest[kind] = min(lowest[kind], cost[kind]);
        }
    }
    lowest
}
