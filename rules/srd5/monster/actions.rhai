// What monsters do, from monster-actions.csv and monster-spells.csv.

import "rules/srd5/lib/attacks" as attacks;
import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/notation" as notation;
import "rules/srd5/lib/saves" as saves;
import "rules/srd5/lib/spells" as spells;
import "rules/srd5/lib/tally" as tally;

const MAGIC_WEAPONS = ["Magic Weapons", "Angelic Weapons", "Hellish Weapons"];

// `key` is where its uses are counted, which two breaths may share.
private fn action_of(self, id) {
    let action = catalogue.get("monster_actions", `${self.kind}/${id}`);
    action + #{ key: if action.shares == "" { id } else { action.shares } }
}

// The actions as a stat block prints them.
fn moves(self) {
    let lines = #{};
    for id in self.actions {
        let action = action_of(self, id);
        let bonus = if action.bonus < 0 { `${action.bonus}` } else { `+${action.bonus}` };
        let parts = if action.attack == "" { [] } else { [`${bonus} ${action.attack}`] };
        parts += action.damage + if action.save == "" { [] } else { [`DC ${action.dc} ${action.save}`] };
        parts += action.save_damage + action.inflicts;
        if action.recharge > 0 {
            parts.push(if tally::spent(self, action.key) > 0 { "spent" } else { `recharge ${action.recharge}` });
        } else if action.uses > 0 {
            parts.push(`${tally::left(self, action.key, action.uses)} left`);
        }
        let line = parts.reduce(|line, part| `${line}; ${part}`, "");
        lines[id] = if line == "" { "(by the table)" } else { `(${line.sub_string(2)})` };
    }
    lines
}

fn attack(self, args) {
    if args.reaction {
        life::use_reaction(self);
    }
    perform(self, args.attack, [args.target], args);
}

fn use_action(self, args) { perform(self, args.action, args.targets, #{ edge: 0, ally: "auto" }); }

// A multiattack reads "bite + 2 claw". It stops when the target drops, so that the rest can go elsewhere.
fn multiattack(self, args) {
    if args.option > self.multiattacks.len() {
        refuse("NO_SUCH_OPTION", `the multiattacks of ${self.name} are ${self.multiattacks}`);
    }
    let was_down = combat.get(args.target, "defeated");
    for part in self.multiattacks[args.option - 1].split(" + ") {
        let words = part.split(" ");
        let count = if words.len() == 1 { "1" } else { words[0] };
        for n in 0..(if "d" in count { dice.roll(count) } else { parse_int(count) }) {
            if combat.get(args.target, "defeated") != was_down {
                return say(`${element.name(args.target)} is down, so ${self.name} may turn the rest on another`);
            }
            perform(self, words[-1], [args.target], args);
        }
    }
}

private fn perform(self, id, targets, args) {
    let action = action_of(self, id);
    life::require_able(self);
    if action.recharge > 0 || action.uses > 0 {
        spend(self, action.key, max(1, action.uses), action.name);
    }
    if action.attack == "" {
        say(`${self.name} uses ${action.name}`);
        afflict(self, action, targets, action.damage + action.save_damage);
    } else if targets.len() != 1 {
        refuse("ONE_TARGET", `${action.name} takes one target`);
    } else if !strike(self, action, targets[0], args) {
        return;
    }
    if action.more {
        let escape = if action.escape > 0 { ` (escape DC ${action.escape})` } else { "" };
        say(`The table decides the rest of ${action.name}${escape}`);
    }
}

private fn spend(self, key, most, name) {
    if tally::left(self, key, most) == 0 {
        refuse("SPENT", `${self.name} cannot use ${name} again yet`);
    }
    tally::spend(self, key, 1);
}

private fn strike(self, action, target, args) {
    let melee = action.attack == "melee";
    let attack = attacks::roll(self, target, #{
        name: action.name, bonus: action.bonus, melee: melee,
        edges: [args.edge, if has_pack(self, target, args.ally) { 1 }],
        ability: if melee && !action.spell && self.str >= self.dex { "str" } else { "" },
    });
    if attack.hits {
        let parts = if action.weakened != "" && 2 * self.hp <= self.max_hp { [action.weakened] } else { action.damage };
        let hit = hits::roll(parts, attack.critical);
        let magic = action.spell || self.traits.some(|name| name in MAGIC_WEAPONS);
        let details = #{ source: if magic { "magic" } else { "mundane" } };
        if !parts.is_empty() && !action.spell {
            details.type = parts[0].split(" ")[1];
            hit = attacks::enhanced(self, target, attack, hit, details.type);
        }
        attacks::land(target, attack, hit, details);
        afflict(self, action, [target], action.save_damage);
    }
    attack.hits
}

// Nobody has a position, so any able monster of its side in the fight is taken to stand beside the target.
private fn has_pack(self, target, ally) {
    if "Pack Tactics" !in self.traits || ally != "auto" {
        return "Pack Tactics" in self.traits && ally == "yes";
    }
    combat.order().some(|other| {
        other !in [self, target] && creature::is_monster(other) && other.side == self.side && !other.incapacitated
    })
}

private fn afflict(self, action, targets, damage) {
    let exposed = targets.filter(|target| {
        let race = if creature::is_character(target) && !target.race.is_empty() { element.id(target.race[0]) };
        !creature::is_dead(target) && creature::type(target) !in action.spares && race !in action.spares
    });
    if !exposed.is_empty() {
        let leaves = #{ inflicts: action.inflicts, seconds: action.seconds, ends: action.ends };
        saves::force(self, exposed, #{
            name: action.name, save: action.save, dc: action.dc, half: action.half, damage: damage, leaves: leaves,
        });
    }
}

fn recharge(self, event) {
    let tried = [];
    for id in if self.dead || self.spent.is_empty() { [] } else { self.actions } {
        let action = action_of(self, id);
        if action.recharge > 0 && tally::spent(self, action.key) > 0 && action.key !in tried {
            tried.push(action.key);
            if dice.roll("1d6", "Recharge") >= action.recharge {
                tally::record(self, action.key, 0);
            }
        }
    }
}

fn castable(self) {
    if !catalogue.has("monster_spells", self.kind) {
        return [];
    }
    let magic = catalogue.get("monster_spells", self.kind);
    magic.at_will + magic.spells + magic.daily.map(|entry| entry.split(" ")[0])
}

fn cast_spell(self, args) {
    life::require_able(self);
    let spell = args.spell;
    let magic = catalogue.get("monster_spells", self.kind);
    let daily = notation::number_of(magic.daily, spell.id);
    let slot = spell.level;
    if daily != () {
        spend(self, spell.id, daily, element.name(spell));
    } else if spell.id !in magic.at_will && slot > 0 {
        slot = max(slot, args.slot);
        spend(self, `slots_${slot}`, slots_of(magic, slot), `a slot of level ${slot}`);
    }
    spells::cast(self, powers(self, spell, slot) + #{ option: args.option, edge: args.edge }, args.targets);
}

private fn slots_of(magic, level) { parse_int(magic.slots.split(" ").get(level - 1) ?? "0") }

fn offer_shield(self, event) {
    if "shield" !in self.castable || !spells::shield_would_help(self, event) {
        return;
    }
    let magic = catalogue.get("monster_spells", self.kind);
    let slot = [1, 2, 3, 4, 5, 6, 7, 8, 9].find(|level| tally::left(self, `slots_${level}`, slots_of(magic, level)) > 0);
    if slot != () && ask(self, "shield", #{ label: "Cast Shield?", default: true }) {
        element.act(self, "cast_spell", #{ spell: "shield", slot: slot });
    }
}

fn repeat_spell(self, args) {
    if self.castable.is_empty() {
        refuse("NOT_A_CASTER", `${self.name} casts no spells`);
    }
    let cast = powers(self, element.find("spell", args.cast.spell), args.cast.slot);
    spells::repeat(self, cast + #{ edge: args.edge }, args.cast, args.targets);
}

private fn powers(self, spell, slot) {
    let magic = catalogue.get("monster_spells", self.kind);
    #{
        spell: spell, slot: slot, level: magic.level, ability: magic.ability, modifier: self[`${magic.ability}_mod`],
        dc: magic.dc, attack: magic.bonus,
    }
}
