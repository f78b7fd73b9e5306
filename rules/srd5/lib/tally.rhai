// The field `spent` counts whatever a rest gives back: uses and points, spell slots and hit dice.

fn spent(self, key) {
    self.spent.get(key) ?? 0
}

fn left(self, key, maximum) {
    max(0, maximum - spent(self, key))
}

fn record(self, key, amount) {
    if amount != spent(self, key) {
        self.spent[key] = amount;
    }
}

fn spend(self, key, amount) {
    record(self, key, spent(self, key) + amount);
}

fn regain(self, key, amount) {
    record(self, key, max(0, spent(self, key) - amount));
}
