import "rules/qvs/lib/folds" as folds;

const MISSION = #{
    number: 670,
    name: "Fold Space",
    intercept: #{ label: "Counterfolding Ship", kind: "ship" },
    enabled: #{ setting: "missions" },
};
const HOLD_POSITION = 678;
const TRIGGER_FOLD = 679;

fn run(ship, args) {
    let other = element.find("ship", args.intercept);
    if other?.folded_with == ship.id {
        refuse("ALREADY_FOLDED");
    }
    if !folds::is_gate(ship) {
        refuse("NOT_A_GATE");
    }
    if folds::gate_there(ship, args.intercept) == () {
        refuse("NO_GATE_THERE");
    }
    ship.folded_with = other.id;
    folds::open(ship);
    folds::open(other);

    // Who stays is settled at both ends before anybody moves.
    let outbound = travellers(ship);
    let inbound = travellers(other);
    for traveller in outbound {
        folds::send(traveller, other);
    }
    for traveller in inbound {
        folds::send(traveller, ship);
    }
}

private fn travellers(gate) {
    let travellers = [];
    for ship in qvs.ships_at(gate.x, gate.y) {
        let has_own_fold = ship.mission == TRIGGER_FOLD && type_of(folds::trigger_gates(ship)) == "map";
        if ship != gate && !has_own_fold && !holds_position(ship) {
            travellers.push(ship);
        }
    }
    travellers
}

private fn holds_position(ship) {
    let fuel = qvs.setting("XMholdFUEL");
    if ship.mission != HOLD_POSITION || ship.fuel < fuel {
        return false;
    }
    ship.fuel -= fuel;
    qvs.tell(ship.player, "held-position", #{ ship: ship, fuel: fuel });
    true
}
