// What must hold for every character after every step. Scenarios and `rulekeeper explore` check it.

fn hp_is_in_range(self) { self.hp >= 0 && self.hp <= self.max_hp && self.temp_hp >= 0 }

// A count below 0 means that more is left than the maximum, which only sorcery points can bring about.
fn only_slots_exceed_their_maximum(self) {
    for key in self.spent.keys() {
        if self.spent[key] < 0 && !key.starts_with("slots_") { return `${self.spent[key]} of ${key} are spent`; }
    }
}

fn each_level_gives_a_hit_die(self) {
    self.hit_dice_d6 + self.hit_dice_d8 + self.hit_dice_d10 + self.hit_dice_d12 == self.level
}

fn only_the_conscious_rage(self) { !self.raging || self.conscious }

fn expertise_needs_proficiency(self) { self.expertise.all(|skill| list.has(self, "skills", skill)) }

fn three_death_saves_decide(self) { self.death_successes < 3 && (self.death_failures < 3 || self.dead) }
