import "rules/qvs/lib/missions" as missions;
import "rules/qvs/lib/workers" as workers;

const HOOK = #{ enabled: #{ setting: "missions" } };

// `during_missions` runs where rules/qvs/order.rhai names this file.
fn during_missions(game) {
    for planet in element.all("planet") {
        if "workers" in planet.kept {
            for player in game.players {
                if workers::on(planet, player) > 0 {
                    pay(planet, player, workers::on(planet, player));
                }
            }
        }
    }
}

private fn pay(planet, employer, count) {
    let payers = employer.planets.filter(|payer| qvs.distance(payer, planet) <= qvs.setting("XMswPAYRANGE"));
    let money = count * qvs.setting("XMswCOSTMC");
    let supplies = count * qvs.setting("XMswCOSTSUP");
    let paid = stock(payers, "money") >= money && stock(payers, "supplies") >= supplies;
    if paid {
        collect(payers, "money", money);
        collect(payers, "supplies", supplies);
    }
    let change = count * qvs.setting("XMswHAPPYINC");
    missions::change_native_happiness(planet, if paid { change } else { -change });
    qvs.tell(employer, "pay", #{ planet: planet, paid: paid, money: money, supplies: supplies });
}

private fn stock(payers, good) {
    payers.reduce(|sum, payer| sum + max(payer[good], 0), 0)
}

// Each pays its share, rounded down. The rest comes one each from the largest remainders, and the
// sort keeps equal ones in the order of their ids.
private fn collect(payers, good, due) {
    if due == 0 {
        return;
    }
    let total = stock(payers, good);
    let shares = payers.map(|payer| #{ payer: payer, exact: max(payer[good], 0) * due });
    let rest = shares.reduce(|rest, share| rest - share.exact / total, due);
    for (share, rank) in shares.order(|a, b| b.exact % total - a.exact % total) {
        share.payer[good] -= share.exact / total + if rank < rest { 1 } else { 0 };
    }
}
