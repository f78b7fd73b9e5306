// Hit points, conditions and exhaustion.

import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;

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

fn hp(self) { max(0, self.max_hp - self.wounds) }
fn dead(self) { self.exhaustion == 6 }
fn down(self) { self.hp == 0 || self.dead }
fn conscious(self) { !self.down && !list.has(self, "conditions", "unconscious") }
fn halted(self) { self.exhaustion >= 5 || any_condition(self, "halts") }
fn helpless(self) { self.down || any_condition(self, "helpless") }
fn incapacitated(self) { self.helpless || list.has(self, "conditions", "incapacitated") }

private fn any_condition(self, flag) {
    for condition in self.conditions {
        if condition[flag] {
            return true;
        }
    }
    false
}

// Each type of a hit meets the defences by itself. What gets through is then taken as one.
fn damage(self, args) {
    let hit = hits::received(args);
    let taken = 0;
    for type in hit.keys() {
        taken += after_defences(self, type, hit[type]);
    }
    let absorbed = min(taken, self.temp_hp);
    if absorbed > 0 {
        self.temp_hp -= absorbed;
    }
    life::set_hp(self, self.hp - (taken - absorbed));
    life::calm_if_unconscious(self);
}

// Resistance comes before vulnerability, so with both an odd amount loses 1.
private fn after_defences(self, type, amount) {
    if type != "untyped" && self[`immunity_${type}`] > 0 {
        return 0;
    }
    if resists(self, type) {
        amount = div_floor(amount, 2);
    }
    if type != "untyped" && self[`vulnerability_${type}`] > 0 { 2 * amount } else { amount }
}

private fn resists(self, type) {
    list.has(self, "conditions", "petrified")
        || (self.rage_applies && type in ["bludgeoning", "piercing", "slashing"])
        || (type != "untyped" && list.has(self, "resistances", type))
}

fn heal(self, args) { life::heal(self, args.amount); }
fn gain_temp_hp(self, args) { self.temp_hp = max(self.temp_hp, args.amount); }

// The fourth level halves the maximum. That may cap the hit points, but is no wound, and its end heals none.
fn set_exhaustion(self, args) {
    let hp = self.hp;
    self.exhaustion = args.level;
    life::set_hp(self, hp);
    life::calm_if_unconscious(self);
}

fn add_condition(self, args) {
    if list.has(self, "conditions", args.condition) {
        refuse("HAS_CONDITION", `${self.name} is ${element.id(args.condition)} already`);
    }
    list.add(self, "conditions", args.condition);
    life::calm_if_unconscious(self);
}

fn end_condition(self, args) { list.remove(self, "conditions", args.condition); }
