// The hit point maximum, damage and exhaustion.

import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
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
            ongoing::reset_death_saves(self, false);
        } else {
            self.stable = false;
            life::set_failures(self, self.death_failures + if args.critical { 2 } else { 1 });
        }
    }
    wounds::recoil(self, blow);
}

// The fourth level halves the maximum. That may cap the hit points, but is no wound, and its end heals none.
fn set_exhaustion(self, args) {
    let hp = self.hp;
    self.exhaustion = args.level;
    life::set_hp(self, hp);
    ongoing::settle(self);
}
