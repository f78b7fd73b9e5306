import "rules/qvs/lib/recycling" as recycling;

// What a script puts into `kept` is there again in the next turn.
fn create(input) {
    #{ kept: #{} }
}

fn players(self) {
    element.all("player")
}

// The players who have anything. Only they count for the average.
fn contenders(self) {
    self.players.filter(|player| !player.ships.is_empty() || !player.planets.is_empty() || !player.stored.is_empty())
}

fn average_q(self) {
    self.contenders.reduce(|sum, player| sum + player.q, 0.0) / max(self.contenders.len(), 1).to_float()
}

// What each ship counts beside its own hull.
fn average_hull_mass(self) {
    if self.fixed_hull_mass > 0.0 {
        return self.fixed_hull_mass;
    }
    let mass = 0.0;
    let count = 0;
    if qvs.setting("averageHullMass") == "fleet" {
        for player in self.players {
            mass += player.hull_mass;
            count += player.ship_count;
        }
    } else {
        for hull in element.all("hull") {
            mass += hull.mass;
            count += 1;
        }
    }
    mass / max(count, 1)
}

fn lowest_fighter_cost(self) {
    let costs = [qvs.setting("XMmkfCOST")];
    for player in self.players {
        costs += [qvs.config("BaseFighterCost", player), qvs.config("ShipFighterCost", player)];
    }
    recycling::lowest(costs)
}
