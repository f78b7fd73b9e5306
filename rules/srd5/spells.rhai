// Which spells a character has, and what casting them costs. lib/spells.rhai plays them.

import "rules/srd5/lib/coins" as coins;
import "rules/srd5/lib/slots" as slots;
import "rules/srd5/lib/spells" as spells;
import "rules/srd5/lib/uses" as uses;

// A tiefling casts these from the resources of the same name, once a day and at the 2nd level.
const LEGACY = ["hellish-rebuke", "darkness"];

private fn ids(spells) { spells.map(|spell| element.id(spell)) }

fn cantrips(self) { (self.spells + self.granted_spells).filter(|spell| spell.level == 0) }
fn book(self) { ids(self.book_spells + self.copied_spells) }
fn patron_spells(self) { self.subclasses.reduce(|all, subclass| all + subclass.spells, []) }

fn circle_spells(self) {
    let all = self.land.reduce(|all, land| all + land.spells, []);
    all.filter(|id| element.find("spell", id).level <= self.spell_level_druid)
}

// The spells that are known, prepared or given.
fn ready_spells(self) {
    let invoked = self.invocations.map(|invocation| invocation.spell).filter(|id| id != "");
    ids(self.spells + self.granted_spells) + self.circle_spells + invoked
}

// What `cast_spell` offers. A wizard reads rituals from the book without preparing them.
fn castable(self) {
    let rituals = self.book.filter(|id| element.find("spell", id).ritual);
    self.ready_spells + rituals + LEGACY.filter(|id| list.has(self, "resources", id))
}

fn grant_spell(self, args) {
    if !list.has(self, "granted_spells", args.spell) {
        list.add(self, "granted_spells", args.spell);
    }
}

fn revoke_spell(self, args) { list.remove(self, "granted_spells", args.spell); }

fn copy_spell(self, args) {
    if args.spell.id in self.book {
        refuse("IN_THE_BOOK", `${element.name(args.spell)} is in the spellbook already`);
    }
    coins::pay(self, 50 * coins::WORTH.gp * args.spell.level);
    list.add(self, "copied_spells", args.spell);
}

fn cast_spell(self, args) {
    slots::require_casting(self);
    let slot = pay_for(self, args.spell, args.slot, args.ritual);
    spells::cast(self, powers(self, args.spell, slot) + #{ option: args.option, edge: args.edge }, args.targets);
}

fn repeat_spell(self, args) {
    let cast = powers(self, element.find("spell", args.cast.spell), args.cast.slot);
    spells::repeat(self, cast + #{ edge: args.edge }, args.cast, args.targets);
}

// Gives the level at which the spell is cast. Whatever saves a slot is used first, unless the player names a slot.
private fn pay_for(self, spell, slot, ritual) {
    let id = spell.id;
    let ready = id in self.ready_spells;
    if ritual || (!ready && id in self.book) {
        let ritualist = id in self.book || self.bard_level + self.cleric_level + self.druid_level > 0;
        if !spell.ritual || !ritualist || slot > spell.level {
            refuse("NO_RITUAL", `${self.name} cannot cast ${element.name(spell)} as a ritual, or not at that level`);
        }
        return spell.level;
    }
    if spell.level == 0 || (slot == 0 && is_at_will(self, spell)) {
        return spell.level;
    }
    let resource = resource_for(self, spell);
    let only_way = !ready || (resource != () && resource.starts_with("mystic-arcanum"));
    if resource != () && (only_way || (slot == 0 && uses::left(self, resource) > 0)) {
        uses::spend(self, resource, 1);
        return max(2, spell.level);
    }
    if slot == 0 {
        // A warlock has no slots below the pact's level.
        slot = if self[`slots_${spell.level}`] == 0 { max(spell.level, self.pact_slot_level) } else { spell.level };
    }
    if slot < spell.level {
        refuse("SLOT_TOO_LOW", `${element.name(spell)} takes a slot of level ${spell.level} or higher`);
    }
    slots::spend(self, slot);
    slot
}

private fn is_at_will(self, spell) {
    spell in self.mastered_spells
        || self.invocations.some(|invocation| invocation.at_will && invocation.spell == spell.id)
}

private fn resource_for(self, spell) {
    if spell.id in LEGACY && list.has(self, "resources", spell.id) {
        spell.id
    } else if spell in choice.picks(self, `warlock/${2 * spell.level - 1}/arcanum`) {
        `mystic-arcanum-${spell.level}`
    } else if spell in choice.picks(self, "wizard/20/signature") {
        "signature-spells"
    }
}

// A spell goes by the class that picked it, else by the best class that lists it, else by the best class at all.
private fn ability_for(self, spell) {
    if spell in choice.picks(self, "cantrip/elf_cantrip") {
        return "int";
    }
    let ability = ();
    let best = -99;
    for class in self.classes {
        let id = element.id(class);
        if class.caster == "none" {
            continue;
        }
        let slot = `${id}/${if class.caster == "half" { 2 } else { 1 }}`;
        let picked = ["cantrips", "spells", "prepared"].some(|name| spell in choice.picks(self, `${slot}/${name}`));
        let rank = self[`${class.ability}_mod`] + if picked { 200 } else if id in spell.classes { 100 } else { 0 };
        if rank > best {
            best = rank;
            ability = class.ability;
        }
    }
    if best < 150 && spell.id in LEGACY + ["thaumaturgy"] && list.has(self, "traits", "infernal-legacy") {
        return "cha";
    }
    ability ?? ["wis", "cha"].reduce(|a, b| if self[b] > self[a] { b } else { a }, "int")
}

// The caster's side of a cast. lib/casting.rhai describes the keys.
private fn powers(self, spell, slot) {
    let ability = ability_for(self, spell);
    let modifier = self[`${ability}_mod`];
    let features = ids(self.features);
    let empowered = "empowered-evocation" in features && spell.school == "evocation" && "wizard" in spell.classes;
    let agonizing = spell.id == "eldritch-blast" && list.has(self, "invocations", "agonizing-blast");
    #{
        spell: spell, slot: slot, level: self.level, ability: ability, modifier: modifier,
        dc: 8 + self.proficiency + modifier, attack: self.proficiency + modifier + self.mod_spell_attack,
        bonus: if empowered { self.int_mod } else { 0 }, ray_bonus: if agonizing { self.cha_mod } else { 0 },
        heal_bonus: if "disciple-of-life" in features { 2 + slot } else { 0 },
        potent: spell.level == 0 && "potent-cantrip" in features, supreme: "supreme-healing" in features,
    }
}

fn offer_shield(self, event) {
    let able = "shield" in self.ready_spells && self.armor_trained && !self.rage_applies;
    if !able || !spells::shield_would_help(self, event) {
        return;
    }
    let spell = element.find("spell", "shield");
    let slot = if is_at_will(self, spell) { 0 } else { slots::levels_left(self).get(0) };
    let question = #{ label: "Cast Shield?", default: true };
    if slot != () && ask(self, "shield", question) {
        element.act(self, "cast_spell", #{ spell: spell, slot: slot });
    }
}
