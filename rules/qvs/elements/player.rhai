import "rules/qvs/lib/q" as q;

// What a script puts into `kept` is there again in the next turn.
fn create(input) {
    #{ kept: #{} }
}

fn q(self) {
    q::value(self, self.hull_mass, self.ship_count)
}

// Stored ships do not count, and a granted build counts at once.
fn hull_mass(self) {
    let mass = 0;
    for ship in self.ships + self.granted {
        mass += ship.hull_mass;
    }
    mass
}

fn ship_count(self) {
    self.ships.len() + self.granted.len()
}

fn planet_weight(self) {
    q::planet_weight(self.planets)
}

fn race_factor(self) {
    qvs.setting("raceFactors").get(self.race - 1) ?? 1.0
}

fn swap_order(self) {
    qvs.sorted(self.ships, "swap_rank")
}

// The ship that would have been swapped out last comes back first.
fn return_order(self) {
    let ships = qvs.sorted(self.stored, "swap_rank");
    ships.reverse();
    ships
}

fn game(self) {
    element.find("game", 1)
}
