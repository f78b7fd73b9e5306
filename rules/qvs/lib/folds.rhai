// Space folds, for missions 670 and 679.

fn is_gate(ship) {
    ship.hull_type == qvs.setting("XMfoldHULL")
        && ship.damage <= qvs.setting("XMfoldDAMAGE")
        && ship.engine.tech >= qvs.setting("XMfoldENGINELEV")
        && ship.fuel >= qvs.setting("XMfoldFUEL")
}

fn may_use(ship, gate) {
    (gate.owner == ship.owner || gate.synced) && is_gate(gate)
}

// The gate with this id, if it is elsewhere and the ship may use it. The reasons are not told
// apart, or a refusal would give away what other players have.
fn gate_there(ship, id) {
    let gate = element.find("ship", id);
    if gate != () && (gate.x != ship.x || gate.y != ship.y) && may_use(ship, gate) { gate }
}

// The two gates of a ship's own fold, or as a text why it cannot have one.
fn trigger_gates(ship) {
    if ship.fuel < qvs.setting("XMtriggerFUEL") {
        return "NO_FUEL";
    }
    if ship.damage >= qvs.setting("XMtriggerDAMAGE") {
        return "TOO_DAMAGED";
    }
    let there = gate_there(ship, ship.intercept);
    if there == () {
        return "NO_GATE_THERE";
    }
    for here in qvs.ships_at(ship.x, ship.y) {
        if here != ship && may_use(ship, here) {
            return #{ here: here, there: there };
        }
    }
    "NO_GATE_HERE"
}

fn open(gate) {
    let fuel = qvs.setting("XMfoldFUEL");
    gate.fuel -= fuel;
    qvs.tell(gate.player, "gate-opened", #{ ship: gate, fuel: fuel });
}

fn send(ship, gate) {
    ship.x = gate.x;
    ship.y = gate.y;
    ship.waypoint_dx = 0;
    ship.waypoint_dy = 0;
    qvs.tell(ship.player, "folded", #{ ship: ship, x: ship.x, y: ship.y });
}
