// Armor, shields, attunement, load and movement.

import "rules/srd5/lib/life" as life;

const SHIELD_WEIGHT = 6;

fn armor_type(self) { if self.armor.is_empty() { "none" } else { self.armor[0].type } }
fn shield_ac(self) { 2 + self.shield_magic }

fn ac(self) {
    if self.armor.is_empty() {
        return 10 + self.dex_mod + self.mod_unarmored + self.mod_ac;
    }
    let dex = switch self.armor_type { "light" => self.dex_mod, "medium" => min(self.dex_mod, 2), _ => 0 };
    self.armor[0].ac + self.armor_magic + dex + self.mod_ac
}

// Unarmored Defense is gained only once, from the class that was taken first.
fn unarmored_class(self) {
    for step in self.levels {
        if element.id(step.class) in ["barbarian", "monk"] {
            return element.id(step.class);
        }
    }
    "none"
}

fn armor_trained(self) {
    (self.armor.is_empty() || list.has(self, "proficiencies", `${self.armor_type}-armor`))
        && (!self.shield || list.has(self, "proficiencies", "shields"))
}

fn load(self) {
    let pounds = 0.0;
    for item in self.inventory {
        pounds += item.total_weight;
    }
    for armor in self.armor {
        pounds += armor.weight;
    }
    if self.shield { pounds + SHIELD_WEIGHT } else { pounds }
}

fn carrying_capacity(self) { 15 * self.str }

fn speed(self) {
    if self.halted {
        return 0;
    }
    let base = if self.race.is_empty() { 30 } else { self.race[0].speed };
    div_floor(base + self.mod_speed, if self.exhaustion >= 2 { 2 } else { 1 })
}

fn fly_speed(self) { if list.has(self, "features", "dragon-wings") { self.speed } else { 0 } }

fn don_armor(self, args) {
    if !self.armor.is_empty() {
        list.remove(self, "armor", self.armor[0]);
    }
    list.add(self, "armor", args.armor);
    self.armor_magic = args.magic;
}

fn doff_armor(self) {
    if self.armor.is_empty() {
        refuse("NO_ARMOR", `${self.name} wears no armor`);
    }
    list.remove(self, "armor", self.armor[0]);
}

fn don_shield(self, args) {
    self.shield = true;
    self.shield_magic = args.magic;
}

fn doff_shield(self) {
    if !self.shield {
        refuse("NO_SHIELD", `${self.name} holds no shield`);
    }
    self.shield = false;
}

fn attune(self, args) {
    if list.has(self, "attuned", args.item) {
        refuse("ALREADY_ATTUNED", `${self.name} is attuned to the ${element.name(args.item)} already`);
    }
    if args.item.casters_only && self.save_dc == () && self.cantrips_known == 0 {
        refuse("NOT_A_CASTER", `only a spellcaster can attune to the ${element.name(args.item)}`);
    }
    list.add(self, "attuned", args.item);
}

// The item may have held up the hit point maximum.
fn unattune(self, args) {
    list.remove(self, "attuned", args.item);
    life::calm_if_unconscious(self);
}
