// What happens to any creature as its turn starts and ends. The world's clock counts seconds.

import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/saves" as saves;

fn round_seconds(self) { ongoing::ROUND }

fn can_react(self) {
    !(self.reaction_used && self in combat.order()) && !self.incapacitated && self.mod_no_reactions == 0
}

fn use_reaction(self) { life::use_reaction(self); }

fn dodge(self) {
    life::require_able(self);
    ongoing::start(self, self, #{ name: "Dodge", inflicts: ["dodging"], ends: ["own-start"] });
}

fn regain_reaction(self, event) {
    if self.reaction_used {
        self.reaction_used = false;
    }
}

// What a save can end is saved against. What stays, such as an acid, does its damage.
fn end_turn(self, event) {
    for entry in self.ongoing {
        // One row may take another with it.
        if self.dead || entry !in self.ongoing || ("save" in entry.ends && saves::shakes_off(entry, 0)) {
            continue;
        }
        if entry.damage != "" {
            let hit = hits::roll([entry.damage], false);
            say(`${entry.name} deals ${hits::total(hit)} to ${self.name}`);
            hits::deal_with(self, hit, #{ source: "spell" });
        }
    }
}
