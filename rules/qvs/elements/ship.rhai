import "rules/qvs/lib/q" as q;

// What a script puts into `kept` stays with this ship, also while it is swapped out.
fn create(input) {
    #{ kept: #{} }
}

fn player(self) {
    element.find("player", self.owner)
}

// This, `beam` and `torpedo` are `()` if there is none.
fn planet(self) {
    qvs.planet_at(self.x, self.y)
}

fn hull(self) {
    element.find("hull", self.hull_type)
}

fn engine(self) {
    element.find("engine", self.engine_type)
}

fn beam(self) {
    if self.beams > 0 { element.find("beam", self.beam_type) }
}

fn torpedo(self) {
    if self.launchers > 0 { element.find("torpedo", self.torpedo_type) }
}

fn is_armed(self) {
    self.beam != () || self.torpedo != () || self.bays > 0
}

fn cargo(self) {
    self.tritanium + self.duranium + self.molybdenum + self.supplies + self.clans + self.ammo
}

fn free_hold(self) {
    self.hull.hold - self.cargo
}

fn hull_mass(self) {
    self.hull.mass
}

fn mass(self) {
    let weapons = self.beams * (self.beam?.mass ?? 0) + self.launchers * (self.torpedo?.mass ?? 0);
    self.hull_mass + weapons + self.fuel + self.cargo
}

fn swap_rank(self) {
    q::swap_rank(self)
}
