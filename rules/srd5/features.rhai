// The class features and racial traits that effects and tables cannot express.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/saves" as saves;
import "rules/srd5/lib/tally" as tally;
import "rules/srd5/lib/uses" as uses;

fn size(self) { if self.race.is_empty() { "medium" } else { self.race[0].size } }
fn darkvision(self) { self.mod_darkvision }
fn martial_arts_apply(self) { self.monk_level > 0 && self.armor_type == "none" && !self.shield }

// A rebuild may take the class or the last hit point away in the middle of a rage.
fn raging(current, self) { current && self.barbarian_level > 0 && self.conscious }
fn rage_applies(self) { self.raging && self.armor_type != "heavy" }

fn ki_save_dc(self) { if self.monk_level >= 2 { 8 + self.proficiency + self.wis_mod } }
fn breath_save_dc(self) { if self.max_breath_weapon > 0 { 8 + self.proficiency + self.con_mod } }
fn breath_dice(self) { self.max_breath_weapon * (2 + div_floor(max(0, self.level - 1), 5)) }

fn divine_strike_dice(self) {
    if !list.has(self, "features", "divine-strike") { 0 } else if self.cleric_level < 14 { 1 } else { 2 }
}

fn destroy_undead_cr(self) {
    switch self.cleric_level { 0..=4 => 0.0, 5..=7 => 0.5, 8..=10 => 1.0, 11..=13 => 2.0, 14..=16 => 3.0, _ => 4.0 }
}

fn wild_shape_cr(self) {
    switch self.druid_level { 0..=1 => 0.0, 2..=3 => 0.25, 4..=7 => 0.5, _ => 1.0 }
}

fn max_uses(key, self) { uses::maximum(self, key) }
fn uses_left(key, self) { uses::left(self, key) }

// Only what the character has, as a sheet shows it: `ki` is "3/5".
fn uses(self) {
    let summary = #{};
    for resource in self.resources {
        let id = element.id(resource);
        let most = uses::maximum(self, id);
        summary[id] = if most == uses::UNLIMITED { "unlimited" } else { `${uses::left(self, id)}/${most}` };
    }
    summary
}

fn use(self, args) {
    let id = element.id(args.resource);
    if id !in ["indomitable", "relentless-endurance"] {
        life::require_able(self);
    }
    uses::spend(self, id, args.amount);
    switch id {
        "eldritch-master" => tally::record(self, "pact", 0),
        "rage" => start_rage(self),
        "relentless-endurance" => endure(self),
        "second-wind" => life::heal(self, dice.roll("1d10") + self.fighter_level),
        "wholeness-of-body" => life::heal(self, 3 * self.monk_level),
    }
}

private fn endure(self) {
    if self.hp > 0 {
        refuse("NOT_DOWN", `${self.name} is still standing`);
    }
    // Every death save leaves a count, or a character who is stable.
    if !self.dead && (self.stable || self.death_successes + self.death_failures > 0) {
        refuse("TOO_LATE", `${self.name} can use Relentless Endurance only right after dropping`);
    }
    life::heal(self, 1);
}

private fn start_rage(self) {
    ongoing::start(self, self, #{ name: "Rage", inflicts: ["rage"], seconds: 60 });
    self.raging = true;
    if self.rage_applies {
        ongoing::end_concentration(self);
    }
}

fn keep_raging(self, event) {
    if self.raging && !self.provoked && !list.has(self, "features", "persistent-rage") {
        say(`${self.name} has neither attacked nor been hurt, so the rage ends`);
        element.act(self, "end_rage", #{});
    }
    if self.provoked {
        self.provoked = false;
    }
}

fn end_rage(self) {
    if !self.raging {
        refuse("NOT_RAGING", `${self.name} is not raging`);
    }
    self.raging = false;
    ongoing::end_all(self, "inflicts", "rage");
}

fn lay_on_hands(self, args) {
    life::require_able(self);
    uses::spend(self, "lay-on-hands", args.amount);
    if creature::type(args.target) in ["undead", "construct"] && !creature::is_dead(args.target) {
        return say(`Lay on Hands does not affect ${element.name(args.target)}`);
    }
    combat.heal(args.target, args.amount);
}

// A creature holds one die at most, whoever gave it.
fn inspire(self, args) {
    if args.target == self || creature::has_status(args.target, "inspired") {
        refuse("NOT_INSPIRABLE", "the die goes to another creature, which has none yet");
    }
    pay_action(self, "bardic-inspiration");
    let gift = #{ name: "Bardic Inspiration", inflicts: ["inspired"], seconds: 600, amount: self.inspiration_die };
    ongoing::start(args.target, self, gift);
}

fn patient_defense(self) {
    pay_action(self, "ki");
    element.act(self, "dodge", #{});
}

fn stunning_strike(self, args) {
    pay_action(self, "ki");
    let leaves = #{ inflicts: ["stunned"], ends: ["source-end"] };
    saves::force(self, [args.target], #{ name: "Stunning Strike", save: "con", dc: self.ki_save_dc, leaves: leaves });
}

fn sacred_weapon(self) {
    pay_action(self, "channel-divinity");
    ongoing::start(self, self, #{ name: "Sacred Weapon", inflicts: ["sacred-weapon"], seconds: 60 });
}

fn turn_undead(self, args) {
    pay_action(self, "channel-divinity");
    for target in args.targets {
        let undead = creature::type(target) == "undead" && !target.dead;
        if !undead || saves::succeeds(target, "wis", self.save_dc_cleric, #{ forced: true, magic: true }) {
            continue;
        }
        if self.cleric_level >= 5 && target.cr <= self.destroy_undead_cr {
            life::kill(target);
        } else {
            ongoing::start(target, self, #{ name: "Turn Undead", inflicts: ["turned"], seconds: 60, ends: ["damage"] });
        }
    }
}

private fn pay_action(self, resource) {
    life::require_able(self);
    uses::spend(self, resource, 1);
}
