// What actions of several subjects need to know or do about health.

fn set_hp(self, hp) {
    self.wounds = self.max_hp - clamp(hp, 0, self.max_hp);
}

fn heal(self, amount) {
    if self.dead {
        refuse("DEAD", `${self.name} has died of exhaustion`);
    }
    calm_if_unconscious(self);
    set_hp(self, self.hp + amount);
}

// The field `raging` is false for the unconscious anyway. This keeps the rage from coming back when they wake.
fn calm_if_unconscious(self) {
    if element.stored(self, "raging") && !self.conscious {
        self.raging = false;
    }
}

fn require_able(self) {
    if self.incapacitated {
        refuse("INCAPACITATED", `${self.name} cannot act`);
    }
}
