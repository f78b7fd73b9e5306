// Spellcasting. All classes share one set of slots, but a warlock's pact slots are counted apart.

import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/tally" as tally;
import "rules/srd5/lib/uses" as uses;

// In sorcery points, for slots of the 1st to the 5th level.
const SLOT_COSTS = [2, 3, 5, 6, 7];

private fn casts(self, class) {
    class.caster != "none" && level.of(self, class) >= if class.caster == "half" { 2 } else { 1 }
}

// A half caster's own table is the shared one at half the level, rounded up. Among several casters it rounds down.
fn caster_level(self) {
    let casters = 0;
    let alone = 0;
    let together = 0;
    for class in self.classes {
        if casts(self, class) && class.caster != "pact" {
            let divisor = if class.caster == "half" { 2 } else { 1 };
            casters += 1;
            alone = div_ceil(level.of(self, class), divisor);
            together += div_floor(level.of(self, class), divisor);
        }
    }
    if casters == 1 { alone } else { together }
}

private fn shared_slots(self, slot) {
    catalogue.get("spell_slots", self.caster_level)[`slots_${slot}`]
}

fn slots(key, self) { shared_slots(self, key) + if key == self.pact_slot_level { self.pact_slots } else { 0 } }
fn pact_slots_left(self) { tally::left(self, "pact", self.pact_slots) }

fn slots_left(key, self) {
    let pact = if key == self.pact_slot_level { self.pact_slots_left } else { 0 };
    pact + tally::left(self, `slots_${key}`, shared_slots(self, key))
}

fn class_save_dc(key, self) {
    let class = element.find("class", key);
    if casts(self, class) { 8 + self.proficiency + self[`${class.ability}_mod`] }
}

fn save_dc(self) {
    let best = 0;
    for class in self.classes {
        if casts(self, class) {
            best = max(best, self[`save_dc_${element.id(class)}`]);
        }
    }
    if best > 0 { best }
}

fn spell_attack(self) { if self.save_dc != () { self.save_dc - 8 + self.mod_spell_attack } }

fn prepared(key, self) {
    let class = element.find("class", key);
    if !casts(self, class) {
        return 0;
    }
    let levels = div_floor(level.of(self, class), if class.caster == "half" { 2 } else { 1 });
    max(1, levels + self[`${class.ability}_mod`])
}

fn spells_prepared(self) { self.prepared_cleric + self.prepared_druid + self.prepared_paladin + self.prepared_wizard }
fn spells_known(self) { total(self, "known") + self.mod_spells }
fn cantrips_known(self) { total(self, "cantrips") + self.mod_cantrips }
fn spellbook(self) { if self.wizard_level > 0 { 4 + 2 * self.wizard_level } else { 0 } }

// Adds up rows of the class tables, such as `cantrips_bard` and `cantrips_wizard`.
private fn total(self, prefix) {
    let sum = 0;
    for class in self.classes {
        let field = `${prefix}_${element.id(class)}`;
        if catalogue.has("progression", field) {
            sum += self[field];
        }
    }
    sum
}

fn cast(self, args) {
    life::require_able(self);
    if self.rage_applies {
        refuse("RAGING", `${self.name} cannot cast spells in a rage`);
    }
    if !self.armor_trained {
        refuse("UNTRAINED_ARMOR", `${self.name} cannot cast spells in armor or with a shield without proficiency`);
    }
    spend_slot(self, args.slot);
}

fn recover_slot(self, args) {
    let slot = args.slot;
    let arcane = self.max_natural_recovery == 0 || self.arcane_recovery_left >= slot;
    uses::spend(self, if arcane { "arcane-recovery" } else { "natural-recovery" }, slot);
    if tally::spent(self, `slots_${slot}`) <= 0 {
        refuse("NOT_SPENT", `${self.name} has spent no slot of level ${slot}`);
    }
    tally::regain(self, `slots_${slot}`, 1);
}

// The count may go below 0: a created slot is one more than the table gives, until the next long rest.
fn create_slot(self, args) {
    let slot = args.slot;
    life::require_able(self);
    uses::spend(self, "sorcery-points", SLOT_COSTS[slot - 1]);
    tally::record(self, `slots_${slot}`, min(tally::spent(self, `slots_${slot}`), shared_slots(self, slot)) - 1);
}

fn convert_slot(self, args) {
    life::require_able(self);
    if self.sorcery_points_left == self.max_sorcery_points {
        refuse("NOT_SPENT", `${self.name} has no sorcery points to regain`);
    }
    spend_slot(self, args.slot);
    tally::regain(self, "sorcery-points", args.slot);
}

// A pact slot goes first, since a short rest brings it back.
private fn spend_slot(self, slot) {
    if self[`slots_${slot}_left`] == 0 {
        refuse("NO_SLOT", `${self.name} has no slot of level ${slot} left`);
    }
    let pact = slot == self.pact_slot_level && self.pact_slots_left > 0;
    tally::spend(self, if pact { "pact" } else { `slots_${slot}` }, 1);
}
