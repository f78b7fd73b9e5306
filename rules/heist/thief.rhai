// A thief's sheet. The rolls of a score are in rolls.rhai, and what comes after it is in downtime.rhai.

import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/harm" as harm;
import "rules/heist/lib/stress" as stress;

const STRESS_BOXES = 9;
const LAST_TRAUMA = 4;
const XP_PER_ADVANCE = 6;
const BEST_SKILL = 3;

fn create(input) {
    #{
        stress: 0, healing: 0, xp: 0, ability_picks: 1,
        // Each score resets these.
        armour_used: 0, used_abilities: [], dropped_out: false, activities: 0, sated: false, has_trained: false,
    }
}

// An attribute counts its skills that have a dot, so it rewards breadth.
fn attribute(key, self) {
    catalogue.rows("heist-skills").filter(|entry| entry.attribute == key && self[entry.name] > 0).len()
}

fn max_stress(self) {
    STRESS_BOXES + self.mod_stress
}

fn armour(self) {
    max(0, self.mod_armour - self.armour_used)
}

fn worst_harm(self) {
    self.harm.reduce(|worst, wound| max(worst, wound.level), 0)
}

fn status(self) {
    if self.worst_harm == harm::FATAL {
        "dead"
    } else if self.traumas.len() == LAST_TRAUMA {
        "retired"
    } else if self.dropped_out && self.phase == "score" {
        "out"
    } else {
        "ready"
    }
}

// The crew

fn phase(self) {
    crews::of(self)?.phase ?? "alone"
}

fn join(self, args) {
    if !self.crew.is_empty() {
        refuse("HAS_CREW", `${self.name} has a crew already`);
    }
    list.add(self, "crew", args.crew);
    if self.phase == "score" {
        event.emit(self, "score.start");
    }
}

fn leave(self) {
    list.remove(self, "crew", crews::of(self));
    // The crew's upgrades may have given stress boxes, which go with it.
    self.stress = min(self.stress, self.max_stress - 1);
}

fn start_score(self, event) {
    let craves = !self.sated && !self.traumas.is_empty();
    let fresh = #{ armour_used: 0, used_abilities: [], dropped_out: false, activities: 0, sated: false, has_trained: false };
    // Only what has changed is written, which keeps the journal short.
    for key in fresh.keys() {
        if self[key] != fresh[key] {
            self[key] = fresh[key];
        }
    }
    if craves {
        say(`${self.name} has gone without their vice, and it shows.`);
        stress::mark(self, self.traumas.len());
    }
}

// Experience

fn raise_skill(self, args) {
    if self[args.skill] == BEST_SKILL {
        refuse("AT_BEST", `no skill rises above ${BEST_SKILL}`);
    }
    spend_xp(self);
    self[args.skill] += 1;
}

// The slot grows first, because a full one offers nothing. A refusal takes that back too.
fn learn_ability(self) {
    if self.playbook.is_empty() || !choice.open(self).is_empty() {
        refuse("PICK_FIRST", `${self.name} has an open choice to make first`);
    }
    let slot = `${element.id(self.playbook[0])}/abilities`;
    self.ability_picks += 1;
    let options = choice.options(self, slot);
    if options.is_empty() {
        refuse("ALL_LEARNT", `${self.name} has every ability of the playbook`);
    }
    spend_xp(self);
    let ability = ask(self, "ability", #{ label: "Which ability?", options: options, default: options[0] });
    choice.pick(self, slot, choice.picks(self, slot) + [ability]);
}

private fn spend_xp(thief) {
    if thief.xp < XP_PER_ADVANCE {
        refuse("NO_XP", `that takes ${XP_PER_ADVANCE} experience, and ${thief.name} has ${thief.xp}`);
    }
    thief.xp -= XP_PER_ADVANCE;
}

// A click on a track runs one of these, so that the last box does what it does in play.

fn set_stress(self, args) {
    stress::mark(self, args.value - self.stress);
}

fn set_healing(self, args) {
    if self.status == "dead" {
        refuse("DEAD", `${self.name} is past healing`);
    }
    harm::heal(self, args.value - self.healing);
}

fn set_xp(self, args) {
    self.xp = args.value;
}

// Invariants

fn stress_is_not_negative(self) {
    self.stress >= 0
}

fn harm_fits_its_boxes(self) {
    [1, 2, 3, 4].all(|level| harm::free_boxes(self, level) >= 0)
}

fn healing_is_below_full(self) {
    self.healing >= 0 && self.healing < harm::HEALING_SEGMENTS
}
