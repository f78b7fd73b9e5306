// Armor, shields, attunement, load and movement.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/ongoing" as ongoing;

const SHIELD_WEIGHT = 6;
const COINS_PER_POUND = 50.0;

fn armor_type(self) { if self.armor.is_empty() { "none" } else { self.armor[0].type } }
fn shield_ac(self) { 2 + self.shield_magic }

fn ac(self) { max(worn_ac(self), self.mod_ac_floor) }

private fn worn_ac(self) {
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
    let pounds = (self.cp + self.sp + self.ep + self.gp + self.pp) / COINS_PER_POUND;
    for item in self.inventory {
        pounds += item.total_weight;
    }
    // Armor that was bought is in the inventory, and weighs no more for being worn.
    for armor in self.armor {
        pounds += if owns(self, element.id(armor)) { 0 } else { armor.weight };
    }
    if self.shield && !owns(self, "shield") { pounds + SHIELD_WEIGHT } else { pounds }
}

private fn owns(self, id) { self.inventory.some(|item| item.item == id && item.count > 0) }

fn carrying_capacity(self) { 15 * self.str }

fn encumbrance(self) {
    if self.variant_encumbrance && self.load > 10 * self.str {
        "heavily encumbered"
    } else if self.variant_encumbrance && self.load > 5 * self.str {
        "encumbered"
    } else {
        ""
    }
}

fn overloaded(self) { self.load > self.carrying_capacity }
fn set_encumbrance(self, args) { self.variant_encumbrance = args.variant; }

// More than the capacity can only be dragged.
fn speed(self) {
    let base = if self.race.is_empty() { 30 } else { self.race[0].speed };
    let speed = creature::paced(self, div_floor(base + self.mod_speed, if self.exhaustion >= 2 { 2 } else { 1 }));
    if self.overloaded { min(speed, 5) } else { speed }
}

fn fly_speed(self) {
    let wings = if list.has(self, "features", "dragon-wings") { self.speed } else { 0 };
    if list.has(self, "statuses", "fly") { max(wings, creature::paced(self, 60)) } else { wings }
}

fn don_armor(self, args) {
    if !self.armor.is_empty() {
        list.remove(self, "armor", self.armor[0]);
    }
    list.add(self, "armor", args.armor);
    self.armor_magic = args.magic;
    ongoing::end_all(self, "ends", "armor");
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
    ongoing::settle(self);
}
