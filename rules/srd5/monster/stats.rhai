// A monster's numbers, from its row of monsters.csv.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/notation" as notation;

fn create(input) {
    #{
        wounds: 0, temp_hp: 0, rolled_hp: 0, killed: false, seared: false, spent: #{}, imposed: [],
        initiative_roll: 0, reaction_used: false, awarded: false,
    }
}

private fn stats(self) { catalogue.get("monsters", self.kind) }

// Where there are several of a kind, each is numbered as its id is. So nobody is renumbered when another leaves.
fn name(current, self) {
    if current != "" {
        return current;
    }
    let alone = element.all("monster").all(|other| other == self || other.kind != self.kind);
    let id = element.id(self);
    id.replace("monster-", "");
    if alone { stats(self).name } else { `${stats(self).name} ${id}` }
}

fn stat(key, self) { stats(self)[key] }
fn score(key, self) { stats(self)[key] }
fn type(self) { stats(self).type }
fn multiattacks(self) { stats(self).multiattack }
fn passive_perception(self) { stats(self).passive }
fn check(key, self) { self[`${key}_mod`] }

fn save(key, self) {
    let bonus = notation::number_of(stats(self).saves, key) ?? self[`${key}_mod`];
    if key == "dex" { bonus + self.mod_dex_saves } else { bonus }
}

fn skill(key, self) {
    let bonus = notation::number_of(stats(self).skills, key) ?? self[`${element.find("skill", key).ability}_mod`];
    if key == "stealth" { bonus + self.mod_stealth } else { bonus }
}

// The table does not say what a monster wears, so Mage Armor counts wherever it is the better.
fn armor_type(self) { "none" }

fn ac(self) {
    let warded = if self.mod_unarmored > 0 { 10 + self.dex_mod + self.mod_unarmored } else { 0 };
    max(max(stats(self).ac, warded) + self.mod_ac, self.mod_ac_floor)
}

fn max_hp(self) { self.mod_hp + if self.rolled_hp > 0 { self.rolled_hp } else { stats(self).hp } }
fn roll_hp(self) { self.rolled_hp = max(1, dice.roll(self.hit_dice)); }

fn halted(self) { self.held_fast }
fn speed(self) { creature::paced(self, stats(self).speed + self.mod_speed) }

fn initiative(self) { self.dex_mod }

fn roll_initiative(self) {
    self.initiative_roll = d20::roll(self, d20::net_edge(self, ["checks", "dex_checks"], [])) + self.initiative;
}
