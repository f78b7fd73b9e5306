// Spell slots, and how many spells a character has. All classes share one set of slots, but a warlock's pact slots are
// counted apart.

import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/slots" as slots;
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

// The highest level of spell that a class learns or prepares goes by its own levels alone.
fn spell_level(key, self) {
    let class = element.find("class", key);
    let levels = if casts(self, class) { level.of(self, class) } else { 0 };
    switch class.caster {
        "pact" => self.pact_slot_level,
        "half" => div_ceil(levels, 4),
        _ => min(9, div_ceil(levels, 2)),
    }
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

// The bard's table counts the two Magical Secrets of the levels 10, 14 and 18, which have slots of their own.
fn known_bard_without_secrets(self) { self.known_bard - 2 * max(0, div_floor(self.bard_level - 6, 4)) }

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
    slots::require_casting(self);
    slots::spend(self, args.slot);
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
    slots::spend(self, args.slot);
    tally::regain(self, "sorcery-points", args.slot);
}
