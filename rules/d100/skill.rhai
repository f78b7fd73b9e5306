// The derived columns of a trained skill.

import "rules/d100/common" as common;

fn gained(self) {
    common::gained(self.owner, self.skill)
}

fn ticked(self) {
    self.skill in self.owner.ticks
}

fn chance(self) {
    self.owner["skill_" + self.skill]
}
