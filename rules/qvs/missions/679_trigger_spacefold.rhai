import "rules/qvs/lib/folds" as folds;

const MISSION = #{
    number: 679,
    name: "Trigger Spacefold",
    intercept: #{ label: "Target Ship", kind: "ship" },
    enabled: #{ setting: "missions" },
};

fn run(ship, args) {
    let gates = folds::trigger_gates(ship);
    if type_of(gates) == "string" {
        refuse(gates);
    }
    ship.fuel -= qvs.setting("XMtriggerFUEL");
    folds::open(gates.here);
    folds::open(gates.there);
    folds::send(ship, gates.there);
}
