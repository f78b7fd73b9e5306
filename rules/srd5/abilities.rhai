// Scores, and the checks and saves that go by them.

import "rules/srd5/lib/d20" as d20;

fn natural(key, self) { min(element.stored(self, key) + self[`mod_${key}`], 20 + self[`mod_${key}_cap`]) }
fn score(key, self) { max(self[`natural_${key}`], self[`mod_${key}_floor`]) }
fn ability_mod(key, self) { div_floor(self[key] - 10, 2) }

// Several features go by the Charisma modifier, but give at least 1.
fn cha_bonus(self) { max(1, self.cha_mod) }

fn check(key, self) { self[`${key}_mod`] + half_proficiency(self, key) + self.mod_checks }

// What a check gets without proficiency. The two features do not add up.
private fn half_proficiency(self, ability) {
    if ability in ["str", "dex", "con"] && list.has(self, "features", "remarkable-athlete") {
        div_ceil(self.proficiency, 2)
    } else if list.has(self, "features", "jack-of-all-trades") {
        div_floor(self.proficiency, 2)
    } else {
        0
    }
}

fn save(key, self) {
    let trained = if list.has(self, "proficiencies", `${key}-saves`) { self.proficiency } else { 0 };
    self[`${key}_mod`] + trained + self.mod_saves
}

fn skill(key, self) {
    let ability = element.find("skill", key).ability;
    if !list.has(self, "skills", key) {
        return self[`check_${ability}`];
    }
    let times = if list.has(self, "expertise", key) { 2 } else { 1 };
    self[`${ability}_mod`] + times * self.proficiency + self.mod_checks
}

fn passive_perception(self) { 10 + self.skill_perception + 5 * self.edge_checks }

fn roll_check(self, args) {
    let ability = element.id(args.ability);
    let face = d20::roll(self, d20::net_edge(self, kinds_of("checks", ability), [args.edge]));
    report_check(self, args.ability, ability, face + self[`check_${ability}`]);
}

fn roll_skill(self, args) {
    let skill = args.skill;
    let field = `skill_${element.id(skill)}`;
    field.replace("-", "_");
    let kinds = kinds_of("checks", skill.ability);
    if field == "skill_stealth" {
        kinds.push("stealth");
    }
    let face = d20::roll(self, d20::net_edge(self, kinds, [args.edge]));
    if list.has(self, "skills", skill) && list.has(self, "features", "reliable-talent") {
        face = max(face, 10);
    }
    report_check(self, skill, skill.ability, face + self[field]);
}

fn roll_save(self, args) {
    let ability = element.id(args.ability);
    if self.helpless && ability in ["str", "dex"] {
        say(`${self.name} is helpless and fails the ${element.name(args.ability)} save`);
        return;
    }
    let face = d20::roll(self, d20::net_edge(self, kinds_of("saves", ability), [args.edge]));
    let total = face + self[`save_${ability}`];
    say(`${self.name} rolls ${total} for the ${element.name(args.ability)} save`);
}

// Only Strength and Dexterity have edges of their own.
private fn kinds_of(kind, ability) {
    if ability in ["str", "dex"] { [kind, `${ability}_${kind}`] } else { [kind] }
}

private fn report_check(self, what, ability, total) {
    let mighty = ability == "str" && list.has(self, "features", "indomitable-might");
    say(`${self.name} rolls ${if mighty { max(total, self.str) } else { total }} for ${element.name(what)}`);
}
