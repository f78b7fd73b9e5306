// How monsters are hurt and recover, with the traits that keep them on their feet.

import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/saves" as saves;
import "rules/srd5/lib/tally" as tally;
import "rules/srd5/lib/wounds" as wounds;

const HOUR = 3600;

// Only a troll outlives its last hit point.
fn dead(self) { self.killed || (self.hp == 0 && self.kind != "troll") }

fn damage(self, args) {
    let blow = wounds::take(self, args);
    let stops = catalogue.get("monsters", self.kind).regeneration_stops;
    if blow.types.some(|type| type in stops) {
        self.seared = true;
    }
    if blow.before > 0 && self.dead {
        let stubborn = "Undead Fortitude" in self.traits && !args.critical && "radiant" !in blow.types;
        if stubborn && saves::succeeds(self, "con", 5 + blow.amount, #{}) {
            life::set_hp(self, 1);
        } else {
            life::kill(self);
        }
    } else if blow.before > 0 && self.hp == 0 {
        say(`${self.name} drops to 0 hit points`);
    }
    wounds::recoil(self, blow);
}

fn regenerate(self, event) {
    let amount = catalogue.get("monsters", self.kind).regeneration;
    if amount == 0 || self.dead {
        return;
    }
    if !self.seared && self.hp < self.max_hp {
        life::heal(self, amount);
    }
    if self.hp == 0 {
        life::kill(self);
    }
    if self.seared {
        self.seared = false;
    }
}

fn legendary_resistances_left(self) {
    if "Legendary Resistance" in self.traits { tally::left(self, "legendary", 3) } else { 0 }
}

fn resist(self, event) {
    if self.legendary_resistances_left == 0 {
        return;
    }
    if !self.asks || ask(self, "legendary_resistance", #{ label: "Succeed instead?", default: true }) {
        tally::spend(self, "legendary", 1);
        say(`${self.name} succeeds instead, by Legendary Resistance`);
        #{ saved: true }
    }
}

fn short_rest(self) {
    ongoing::rest(self, HOUR);
    for id in self.actions {
        let action = catalogue.get("monster_actions", `${self.kind}/${id}`);
        if action.short_rest || action.recharge > 0 {
            tally::record(self, if action.shares == "" { id } else { action.shares }, 0);
        }
    }
}

fn long_rest(self) {
    life::heal(self, 0);
    ongoing::end_concentration(self);
    ongoing::rest(self, 8 * HOUR);
    self.spent = #{};
    self.wounds = 0;
    self.temp_hp = 0;
}
