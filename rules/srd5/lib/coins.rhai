// A purse has one field for each coin. Prices are in copper.

const WORTH = #{ cp: 1, sp: 10, ep: 50, gp: 100, pp: 1000 };

// Copper pieces come as the fewest of the common coins.
fn gain(self, copper) {
    for coin in ["gp", "sp", "cp"] {
        if copper >= WORTH[coin] {
            self[coin] += div_floor(copper, WORTH[coin]);
            copper %= WORTH[coin];
        }
    }
}

// Coins that need no change go first, from the largest down. Then the smallest that is left is broken.
fn pay(self, copper) {
    if copper > self.wealth {
        refuse("NO_MONEY", `${self.name} has ${self.wealth / 100.0} gp, and this costs ${copper / 100.0}`);
    }
    for coin in ["pp", "gp", "ep", "sp", "cp"] {
        let count = min(self[coin], div_floor(copper, WORTH[coin]));
        if count > 0 {
            self[coin] -= count;
            copper -= count * WORTH[coin];
        }
    }
    if copper > 0 {
        let coin = ["sp", "ep", "gp", "pp"].find(|coin| self[coin] > 0);
        self[coin] -= 1;
        gain(self, WORTH[coin] - copper);
    }
}
