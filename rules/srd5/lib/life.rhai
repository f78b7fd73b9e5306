// What actions of several subjects need to know or do about health.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/ongoing" as ongoing;

fn set_hp(self, hp) {
    self.wounds = self.max_hp - clamp(hp, 0, self.max_hp);
}

fn heal(self, amount) {
    if self.dead {
        refuse("DEAD", `${self.name} is dead`);
    }
    if list.has(self, "statuses", "chill-touch") {
        return say(`Chill Touch keeps ${self.name} from regaining hit points`);
    }
    calm_if_unconscious(self);
    set_hp(self, self.hp + amount);
    ongoing::settle(self);
}

fn kill(self) {
    set_hp(self, 0);
    self.killed = true;
    say(`${self.name} dies`);
    ongoing::settle(self);
}

fn set_failures(self, count) {
    self.death_failures = min(3, count);
    if count >= 3 {
        kill(self);
    }
}

// A rebuild can take the last hit point without any action, so whatever wakes a character calls this first.
fn calm_if_unconscious(self) { ongoing::settle(self); }

fn require_able(self) {
    if self.incapacitated || list.has(self, "statuses", "lethargy") {
        refuse("INCAPACITATED", `${self.name} cannot act`);
    }
}

// Outside a fight there are no rounds, so nothing is counted.
fn use_reaction(self) {
    if !self.can_react {
        refuse("NO_REACTION", `${self.name} has no reaction left`);
    }
    if creature::is_fighting(self) {
        self.reaction_used = true;
    }
}

// A rage lasts only while the barbarian attacks or is hurt.
fn provoke(self) {
    if creature::is_character(self) && self.barbarian_level > 0 && creature::is_fighting(self) && !self.provoked {
        self.provoked = true;
    }
}
