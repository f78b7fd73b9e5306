// The derived columns of an attack: one weapon in the hands of the row's owner.

private fn stats(attack) { catalogue.get("weapon", attack.weapon) }

fn name(self) { if self.magic > 0 { `${stats(self).name} +${self.magic}` } else { stats(self).name } }
fn type(self) { stats(self).type }
fn range(self) { stats(self).range }
fn properties(self) { stats(self).properties.split() }
fn melee(self) { stats(self).kind == "melee" }
fn two_handed(self) { "two-handed" in self.properties || (self.grip == "both" && stats(self).versatile > 0) }

fn martial_arts(self) {
    let simple = stats(self).category != "martial" && self.melee && "two-handed" !in self.properties;
    self.owner.martial_arts_apply && (simple || self.weapon == "shortsword")
}

fn ability(self) {
    if self.martial_arts || "finesse" in self.properties {
        if self.owner.dex_mod > self.owner.str_mod { "dex" } else { "str" }
    } else {
        if self.melee { "str" } else { "dex" }
    }
}

fn proficient(self) {
    for held in self.owner.proficiencies {
        if element.id(held) in [self.weapon, `${stats(self).category}-weapons`] {
            return true;
        }
    }
    self.pact && list.has(self.owner, "features", "pact-of-the-blade")
}

fn to_hit(self) {
    let owner = self.owner;
    let trained = if self.proficient { owner.proficiency } else { 0 };
    let ranged = if self.melee { 0 } else { owner.mod_ranged_attack };
    owner[`${self.ability}_mod`] + trained + ranged + self.magic
}

// As a sheet prints it.
fn attack_bonus(self) { if self.to_hit < 0 { `${self.to_hit}` } else { `+${self.to_hit}` } }

fn die(self) {
    let die = if self.two_handed { max(stats(self).die, stats(self).versatile) } else { stats(self).die };
    if self.martial_arts { max(die, self.owner.martial_arts_die) } else { die }
}

// A fist or a blowgun deals 1 and rolls nothing, so a critical hit has nothing to double.
fn dice(self) { if self.die > 1 { stats(self).dice } else { 0 } }

fn damage_bonus(self) {
    let owner = self.owner;
    let bonus = owner[`${self.ability}_mod`];
    if self.grip == "off" && !list.has(owner, "styles", "two-weapon-fighting") {
        bonus = min(bonus, 0);
    }
    if self.melee && self.ability == "str" {
        bonus += owner.mod_strength_damage;
    }
    if self.melee && self.grip == "alone" && !self.two_handed && self.weapon != "unarmed-strike" {
        bonus += owner.mod_dueling_damage;
    }
    if self.weapon in ["longbow", "shortbow"] {
        bonus += owner.mod_bow_damage;
    }
    bonus + self.necrotic_damage + self.magic + if self.die == 1 { 1 } else { 0 }
}

// Lifedrinker's part of the bonus, which does not have the weapon's type.
fn necrotic_damage(self) { if self.pact { self.owner.mod_pact_damage } else { 0 } }

fn damage(self) {
    let bonus = self.damage_bonus;
    if self.type == "none" {
        "0"
    } else if self.dice == 0 {
        `${max(0, bonus)}`
    } else {
        `${self.dice}d${self.die}` + switch bonus.sign() { 1 => `+${bonus}`, -1 => `${bonus}`, _ => "" }
    }
}
