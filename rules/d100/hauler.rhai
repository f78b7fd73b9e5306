import "rules/d100/common" as common;

const TASKS = #{ easy: 20, plain: 0, hard: -20 };
const GAINS_PER_KNACK = 10;

// Ticks and gains are kept by skill and not in the rows, so that an untrained skill can improve too.
fn create(input) {
    #{ gains: #{}, ticks: [], wounds: 0, initiative: 0, has_tended: false }
}

// Skills

fn bonus(key, self) {
    div_floor(self[key], 5)
}

// What a hauler has learnt. Improvement is rolled against this, so no bonus makes it harder.
fn rating(key, self) {
    let entry = catalogue.get("d100-skills", key);
    let points = row.find(self, "skills", "skill", key)?.points ?? 0;
    entry.base + self[entry.characteristic + "_bonus"] + points + common::gained(self, key)
}

fn skill(key, self) {
    common::limited(self["rating_" + key] + self["mod_" + key] + self.mod_all)
}

fn skill_points(self) {
    2 * self.wits + self.nerve
}

fn spare_points(self) {
    pool.remaining(self, "training")
}

fn knack_picks(self) {
    let gained = 0;
    for gain in self.gains.values() {
        gained += gain;
    }
    1 + div_floor(gained, GAINS_PER_KNACK)
}

// Body and load

fn max_hp(self) {
    div_ceil(self.brawn + self.stamina, 10)
}

fn hp(self) {
    max(0, self.max_hp - self.wounds)
}

fn wounded(self) {
    2 * self.hp <= self.max_hp
}

fn is_down(self) {
    self.hp == 0
}

fn guard(self) {
    div_floor(self.skill_dodging, 3)
}

fn armour(self) {
    self.mod_armour
}

fn force(self) {
    self.brawn_bonus + self.mod_force
}

fn load(self) {
    let total = 0;
    for item in self.gear {
        total += item.load;
    }
    total
}

fn max_load(self) {
    self.brawn_bonus + self.stamina_bonus
}

fn laden(self) {
    self.load > self.max_load
}

// On the ice

fn test(self, args) {
    attempt(self, args.skill, common::limited(self["skill_" + args.skill] + TASKS[args.task]));
}

fn mend(self, args) {
    if !args.item.broken {
        refuse("NOT_BROKEN", `${args.item.name} is not broken`);
    }
    if attempt(self, "mending", self.skill_mending).passed {
        row.set(args.item, "broken", false);
    }
}

fn tend(self, args) {
    if self.has_tended {
        refuse("TENDED_TODAY", `${self.name} must rest before tending wounds again`);
    }
    if combat.get(args.patient, "health") == combat.get(args.patient, "maximum") {
        refuse("UNHURT", "the patient has no wounds");
    }
    self.has_tended = true;
    if attempt(self, "nursing", self.skill_nursing).passed {
        combat.heal(args.patient, dice.roll("1d6"));
    }
}

fn rest(self) {
    common::recover(self, div_ceil(self.stamina, 20));
    self.has_tended = false;
}

// The less a hauler knows, the likelier a lesson.
fn improve(self) {
    if self.ticks.is_empty() {
        refuse("NO_TICKS", "no skill has succeeded since the last improvement");
    }
    for skill in self.ticks {
        if dice.roll("d%") > self["rating_" + skill] {
            let gain = dice.roll("1d6");
            self.gains[skill] = common::gained(self, skill) + gain;
            say(`${self.name} gains ${gain} in ${skill}.`);
        }
    }
    self.ticks = [];
}

// In a fight

fn roll_initiative(self) {
    self.initiative = self.agility_bonus + dice.roll("1d10");
}

fn attack(self, args) {
    let result = attempt(self, "fighting", common::chance_to_hit(self, self.skill_fighting, args.target));
    if result.passed {
        common::land_blow(self, result.roll, args.target);
    }
}

fn hurt(self, args) {
    common::wound(self, args.amount);
}

fn heal(self, args) {
    common::recover(self, args.amount);
}

// A success ticks the skill. A roll that no chance could pass breaks the gear that helps it.
private fn attempt(hauler, skill, chance) {
    common::require_standing(hauler);
    let roll = dice.roll("d%");
    let passed = roll <= chance;
    say(`${hauler.name} ${if passed { "succeeds" } else { "fails" }} at ${skill}: ${roll} against ${chance}.`);
    if passed && skill !in hauler.ticks {
        hauler.ticks.push(skill);
    }
    for item in hauler.gear {
        if roll > common::BEST && item.in_use && item.helps == skill {
            row.set(item, "broken", true);
            say(`${item.name} breaks.`);
        }
    }
    #{ roll: roll, passed: passed }
}

// Invariants

fn hp_is_in_range(self) {
    self.hp >= 0 && self.hp <= self.max_hp
}

fn points_are_not_overspent(self) {
    self.spare_points >= 0
}

fn no_skill_is_ticked_twice(self) {
    self.ticks.all(|skill, place| self.ticks.index_of(skill) == place)
}

// A trade brings one knack of its own.
fn knacks_are_earned(self) {
    self.knacks.len() <= self.knack_picks + self.trade.len()
}
