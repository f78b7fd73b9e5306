// The hit point maximum, damage and exhaustion.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/uses" as uses;
import "rules/srd5/lib/wounds" as wounds;

fn max_hp(self) {
    let total = self.mod_hp;
    for step in self.levels {
        total += max(1, hit_points(step) + self.con_mod);
    }
    if self.exhaustion >= 4 { div_floor(total, 2) } else { total }
}

private fn hit_points(step) {
    if step.level == 1 {
        step.class.hit_die
    } else if step.hp == "roll" {
        step.die
    } else {
        div_floor(step.class.hit_die, 2) + 1
    }
}

fn halted(self) { self.exhaustion >= 5 || self.held_fast }

fn damage(self, args) {
    let blow = wounds::take(self, args);
    if blow.amount > 0 && self.hp == 0 && self.level > 0 {
        if blow.excess >= self.max_hp {
            life::kill(self);
        } else if blow.before > 0 {
            drop(self);
        } else {
            self.stable = false;
            life::set_failures(self, self.death_failures + if args.critical { 2 } else { 1 });
        }
    }
    wounds::recoil(self, blow);
}

// Outside a fight nobody is asked, and a half-orc takes the action `use` afterwards.
private fn drop(self) {
    let can_endure = creature::is_fighting(self) && uses::left(self, "relentless-endurance") > 0;
    let question = #{ label: "Stay at 1 hit point by Relentless Endurance?", default: true };
    if can_endure && ask(self, "relentless_endurance", question) {
        uses::spend(self, "relentless-endurance", 1);
        life::set_hp(self, 1);
        say(`${self.name} stays at 1 hit point, by Relentless Endurance`);
    } else {
        ongoing::reset_death_saves(self, false);
        if self in combat.order() {
            say(`${self.name} drops to 0 hit points`);
        }
    }
}

// The fourth level halves the maximum. That may cap the hit points, but is no wound, and its end heals none.
fn set_exhaustion(self, args) {
    let hp = self.hp;
    if args.level == 6 && !self.dead {
        say(`${self.name} dies`);
    }
    self.exhaustion = args.level;
    life::set_hp(self, hp);
    ongoing::settle(self);
}
