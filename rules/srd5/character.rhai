// What a character stores, and its levels. The files beside this one have the other rules, by subject.

const MULTICLASS_SCORE = 13;

// Play stores what is lost and never what is left, so a rebuild neither heals nor refills.
fn create(input) {
    #{
        wounds: 0, temp_hp: 0, exhaustion: 0, spent: #{}, raging: false,
        shield: false, shield_magic: 0, armor_magic: 0, initiative_roll: 0,
        killed: false, stable: false, death_successes: 0, death_failures: 0,
        imposed: [], reaction_used: false, provoked: false, sneak_turn: "",
        cp: 0, sp: 0, ep: 0, gp: 0, pp: 0, equipped: false, variant_encumbrance: false, xp: 0,
    }
}

fn level(self) { self.levels.len() }
fn class_level(key, self) { level.of(self, key) }
fn proficiency(self) { 1 + div_ceil(max(1, self.level), 4) + self.mod_proficiency }

fn progression(key, self) {
    let track = catalogue.get("progression", key);
    let levels = level.of(self, track.class);
    if levels == 0 { 0 } else { track[`at_${levels}`] }
}

// Only a roll is kept in the step. The maximum and the average follow from the class.
fn take_level(self, step) {
    if step.level > 1 && step.hp == "roll" { #{ die: dice.roll(`1d${step.class.hit_die}`) } } else { #{} }
}

fn check_level(self, step) {
    if step.level == 1 {
        return;
    }
    if step.hp == "maximum" {
        refuse("HP_CHOICE", "only the first level gives maximum hit points: set hp to average or roll");
    }
    if level.of(self, step.class) == 0 {
        for class in self.classes + [step.class] {
            require_scores(self, class);
        }
    }
}

// A prerequisite reads "str", "str or dex" or "dex and wis".
private fn require_scores(self, class) {
    let scores = "";
    for option in class.multiclass.split(" or ") {
        let met = true;
        for ability in option.split(" and ") {
            let score = self[`natural_${ability}`];
            met = met && score >= MULTICLASS_SCORE;
            scores += `, ${ability} is ${score}`;
        }
        if met {
            return;
        }
    }
    let needs = `a ${element.name(class)} needs ${MULTICLASS_SCORE} in ${class.multiclass} to multiclass`;
    refuse("MULTICLASS", `${needs} (${scores.sub_string(2)})`);
}
