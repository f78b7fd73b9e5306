import "rules/qvs/lib/goods" as goods;

// QVS sets `seeks_source` for a clone order that does not name its ship, as under PHost 3.
fn create(input) {
    #{ seeks_source: false }
}

// Each of these is `()` if it is gone.
fn player(self) {
    element.find("player", self.owner)
}

fn base(self) {
    element.find("base", self.base_id)
}

fn hull(self) {
    element.find("hull", self.hull_type)
}

fn source(self) {
    if self.seeks_source { cln_ship_at_base(self) } else { element.find("ship", self.source_id) }
}

// A mission may have taken such a ship away, or brought one.
private fn cln_ship_at_base(build) {
    if build.player == () || build.base == () {
        return;
    }
    let planet = build.base.planet;
    for ship in build.player.ships {
        let is_here = ship.x == planet.x && ship.y == planet.y;
        if is_here && ship.hull_type == build.hull_type && ship.friendly_code.to_lower() == "cln" {
            return ship;
        }
    }
}

fn hull_mass(self) {
    self.hull.mass
}

// Whether PHost would build it, given a slot. A clone may belong to an ally of the base's owner.
fn can_be_built(self) {
    if self.player == () || self.base == () || self.hull == () {
        false
    } else if self.is_clone {
        self.source != () && is_paid_for(self)
    } else {
        self.base.owner == self.owner && self.base.planet.owner == self.owner && has_parts(self)
    }
}

private fn is_paid_for(build) {
    let cost = goods::of_parts(build);
    cost.money = div_floor(cost.money * qvs.config("ShipCloneCostRate", build.player), 100);
    goods::affordable(build.base.planet, cost, 1) == 1
}

private fn has_parts(build) {
    let base = build.base;
    in_store(base, "hulls", build.hull_slot, 20) >= 1
        && in_store(base, "engines", build.engine_type, 9) >= max(build.hull.engines, 1)
        && (build.beam_type == 0 || in_store(base, "beams", build.beam_type, 10) >= build.beams)
        && (build.torpedo_type == 0 || in_store(base, "launchers", build.torpedo_type, 10) >= build.launchers)
}

private fn in_store(base, part, number, types) {
    if number in 1..=types { base[`${part}_${number}`] } else { 0 }
}
