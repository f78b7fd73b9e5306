// What actions of several subjects need to know or do about health.

fn set_hp(self, hp) {
    self.wounds = self.max_hp - clamp(hp, 0, self.max_hp);
}

fn heal(self, amount) {
    if self.dead {
        refuse("DEAD", `${self.name} has died of exhaustion`);
    }
    set_hp(self, self.hp + amount);
}

fn require_able(self) {
    if self.incapacitated {
        refuse("INCAPACITATED", `${self.name} cannot act`);
    }
}
