// Goods are maps of tritanium, duranium, molybdenum, supplies and money, as cost settings are.

const KINDS = ["tritanium", "duranium", "molybdenum", "supplies", "money"];
const MOST_GOODS = 1000000000;
const MOST_CLANS = 250000;

// What a ship's or a build's hull, engines, beams and launchers cost.
fn of_parts(design) {
    let total = #{ tritanium: 0, duranium: 0, molybdenum: 0, supplies: 0, money: 0 };
    let parts = [
        [design.hull, 1],
        [element.find("engine", design.engine_type), design.hull.engines],
        [element.find("beam", design.beam_type), design.beams],
        [element.find("torpedo", design.torpedo_type), design.launchers],
    ];
    for pair in parts {
        let part = pair[0];
        if part != () {
            total.tritanium += part.tritanium * pair[1];
            total.duranium += part.duranium * pair[1];
            total.molybdenum += part.molybdenum * pair[1];
            total.money += part.money * pair[1];
        }
    }
    total
}

// How many things at this cost the planet can pay for, up to `most`.
fn affordable(planet, cost, most) {
    for kind in KINDS {
        if cost[kind] > 0 {
            most = min(most, planet[kind] / cost[kind]);
        }
    }
    most
}

fn pay(planet, cost, count) {
    for kind in KINDS {
        planet[kind] -= cost[kind] * count;
    }
}

// `goods` may also have fuel and clans.
fn fits(planet, goods) {
    for kind in goods.keys() {
        if goods[kind] > 0 && planet[kind] + goods[kind] > if kind == "clans" { MOST_CLANS } else { MOST_GOODS } {
            return false;
        }
    }
    true
}

fn deposit(planet, goods) {
    for kind in goods.keys() {
        planet[kind] += max(goods[kind], 0);
    }
}
