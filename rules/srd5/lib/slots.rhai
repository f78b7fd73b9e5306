// A character's spell slots, for all that spends them.

import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/tally" as tally;

fn require_casting(self) {
    life::require_able(self);
    if self.rage_applies {
        refuse("RAGING", `${self.name} cannot cast spells in a rage`);
    }
    if !self.armor_trained {
        refuse("UNTRAINED_ARMOR", `${self.name} cannot cast spells in armor or with a shield without proficiency`);
    }
}

fn levels_left(self) { [1, 2, 3, 4, 5, 6, 7, 8, 9].filter(|slot| self[`slots_${slot}_left`] > 0) }

// A pact slot goes first, since a short rest brings it back.
fn spend(self, slot) {
    if self[`slots_${slot}_left`] == 0 {
        refuse("NO_SLOT", `${self.name} has no slot of level ${slot} left`);
    }
    let pact = slot == self.pact_slot_level && self.pact_slots_left > 0;
    tally::spend(self, if pact { "pact" } else { `slots_${slot}` }, 1);
}
