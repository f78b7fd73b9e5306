// Scores, and the bonuses that go by them. creature/checks.rhai rolls them.

fn natural(key, self) { min(element.stored(self, key) + self[`mod_${key}`], 20 + self[`mod_${key}_cap`]) }
fn score(key, self) { max(self[`natural_${key}`], self[`mod_${key}_floor`]) }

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
    self[`${key}_mod`] + trained + self.mod_saves + if key == "dex" { self.mod_dex_saves } else { 0 }
}

fn skill(key, self) {
    let ability = element.find("skill", key).ability;
    let hidden = if key == "stealth" { self.mod_stealth } else { 0 };
    if !list.has(self, "skills", key) {
        return self[`check_${ability}`] + hidden;
    }
    let times = if list.has(self, "expertise", key) { 2 } else { 1 };
    self[`${ability}_mod`] + times * self.proficiency + self.mod_checks + hidden
}

fn passive_perception(self) { 10 + self.skill_perception + 5 * self.edge_checks }
