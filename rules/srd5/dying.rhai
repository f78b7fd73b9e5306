// Death saves. What damage does to the dying is in health.rhai.

import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;

fn dead(self) { self.killed || self.exhaustion == 6 }

// A character without a level has no hit points either, but is only unfinished.
fn dying(self) { self.hp == 0 && self.level > 0 && !self.dead && !self.stable }

fn struggle(self, event) {
    if self.dying {
        element.act(self, "death_save", #{});
    }
}

fn death_save(self) {
    let face = d20::roll(self, d20::net(d20::edges_of(self, ["saves"], #{ ability: "death" })));
    if face == 20 {
        say(`${self.name} rolls a 20 on a death save and comes to`);
        return life::heal(self, 1);
    }
    let total = if face == 1 { 1 } else { d20::boosted(self, "save", face + self.mod_saves, 10) };
    say(`${self.name} ${if total >= 10 { "makes" } else { "fails" }} a death save with ${total}`);
    if total >= 10 {
        set_successes(self, self.death_successes + 1);
    } else {
        life::set_failures(self, self.death_failures + if face == 1 { 2 } else { 1 });
    }
}

fn set_death_successes(self, args) { set_successes(self, args.count); }
fn set_death_failures(self, args) { life::set_failures(self, args.count); }
fn stabilize(self) { set_successes(self, 3); }

private fn set_successes(self, count) {
    if count < 3 {
        self.death_successes = count;
    } else {
        ongoing::reset_death_saves(self, true);
        say(`${self.name} is stable`);
    }
}
