// Hit points, conditions and concentration.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;

fn hp(self) { if self.killed { 0 } else { max(0, self.max_hp - self.wounds) } }
fn down(self) { self.hp == 0 || self.dead }
fn conscious(self) { !self.down && !list.has(self, "conditions", "unconscious") }
fn held_fast(self) { self.mod_halted > 0 || self.conditions.some(|condition| condition.halts) }
fn helpless(self) { self.down || self.conditions.some(|condition| condition.helpless) }
fn incapacitated(self) { self.helpless || list.has(self, "conditions", "incapacitated") }

// Any hit from within 5 feet is a critical one.
fn defenceless(self) { !self.conscious || list.has(self, "conditions", "paralyzed") }

fn concentration(self) { row.find(self, "casts", "concentration", true)?.spell }

// Of several castings only the strongest counts.
fn aid_hp(self) {
    self.ongoing.reduce(|most, entry| if entry.spell == "aid" { max(most, 5 * (entry.slot - 1)) } else { most }, 0)
}

fn heal(self, args) { life::heal(self, args.amount); }
fn gain_temp_hp(self, args) { self.temp_hp = max(self.temp_hp, args.amount); }

fn add_condition(self, args) {
    let id = element.id(args.condition);
    if list.has(self, "conditions", id) {
        refuse("HAS_CONDITION", `${self.name} is ${id} already`);
    }
    if creature::is_immune(self, id, "") {
        refuse("IMMUNE", `${self.name} cannot be ${id}`);
    }
    list.add(self, "conditions", id);
    ongoing::settle(self);
}

// Whatever has caused the condition ends with it.
fn end_condition(self, args) { ongoing::cure(self, element.id(args.condition)); }
fn end_effect(self, args) { ongoing::end(args.effect); }

fn end_concentration(self) {
    if self.concentration == () {
        refuse("NOT_CONCENTRATING", `${self.name} is not concentrating`);
    }
    ongoing::end_concentration(self);
}

fn end_spell(self, args) {
    if args.cast.concentration { ongoing::end_concentration(self); } else { row.remove(args.cast); }
}

// A spell that has run out takes with it what it did to latecomers, whose own time is not up yet.
fn settle(self, event) {
    if event.key == "casts" && self.concentration == () {
        event.emit(self, "concentration.end");
    }
    ongoing::settle(self);
}

// This is an invariant.
fn statuses_follow_their_rows(self) {
    self.statuses.all(|status| self.ongoing.some(|entry| element.id(status) in entry.inflicts))
}
