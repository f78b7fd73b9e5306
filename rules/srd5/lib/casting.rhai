// Plays a spell from its columns in spells.csv.
//
// A cast is a map: `spell`, `slot`, `option`, `edge`, and the caster's `level`, `ability`, `modifier`, `dc`, `attack`.
// Features may add a `bonus` to one damage roll, a `ray_bonus` to each, a `heal_bonus`, `potent` and `supreme`.

import "rules/srd5/lib/attacks" as attacks;
import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/notation" as notation;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/saves" as saves;

// Cantrips grow at the levels 5, 11 and 17.
private fn tier(cast) { 1 + div_floor(cast.level + 1, 6) }

fn rays(cast) {
    let spell = cast.spell;
    if spell.level == 0 { spell.rays * tier(cast) } else { spell.rays + cast.slot - spell.level }
}

// The dice with what the caster's level, the slot and the spellcasting modifier add.
fn scaled(cast, base) {
    let spell = cast.spell;
    if spell.level == 0 && spell.rays == 0 {
        return notation::times(base, min(4, tier(cast)));
    }
    let steps = div_floor(cast.slot - spell.level, spell.upcast_step);
    if steps > 0 && spell.upcast != "" {
        let is_dice = "d" in spell.upcast;
        base += `+${if is_dice { notation::times(spell.upcast, steps) } else { steps * parse_int(spell.upcast) }}`;
    }
    if spell.add_modifier { `${base}+${cast.modifier}` } else { base }
}

fn with_option(cast, texts) {
    let filled = [];
    for text in texts {
        let own = text;
        own.replace("*", cast.option);
        filled.push(own);
    }
    filled
}

// Only the first part grows.
fn damage(cast, parts, bonus) {
    parts = with_option(cast, parts);
    if !parts.is_empty() {
        let words = parts[0].split(" ");
        parts[0] = `${scaled(cast, words[0])}${if bonus == 0 { "" } else { `+${bonus}` }} ${words[1]}`;
    }
    parts
}

// The row of `ongoing` that the spell leaves on a target.
fn leaves(cast) {
    let spell = cast.spell;
    #{
        name: element.name(spell), spell: spell.id, inflicts: with_option(cast, spell.inflicts), ends: spell.ends,
        seconds: spell.seconds, concentration: spell.concentration, save: spell.save, dc: cast.dc, slot: cast.slot,
        amount: cast.modifier, damage: if spell.lingering == "" { "" } else { damage(cast, [spell.lingering], 0)[0] },
    }
}

fn play(self, cast, targets) {
    let spell = cast.spell;
    if spell.attack != "" {
        return attack(self, cast, targets);
    }
    if spell.heal != "" {
        heal(self, cast, targets);
    }
    cure(cast, targets);
    saves::force(self, targets, #{
        name: element.name(spell), save: spell.save, dc: cast.dc, half: spell.half || cast.potent, source: "spell",
        damage: damage(cast, spell.damage, cast.bonus), leaves: leaves(cast),
    });
}

fn cure(cast, targets) {
    for target in targets {
        for condition in with_option(cast, cast.spell.cures) {
            ongoing::cure(target, condition);
        }
    }
}

// The rays go round the targets, each with its own attack and damage. Gives the last hit.
fn attack(self, cast, targets) {
    let spell = cast.spell;
    let aim = #{
        name: element.name(spell), bonus: cast.attack, melee: spell.attack == "melee", ability: "", edges: [cast.edge],
    };
    let hit = #{};
    for n in 0..(if spell.rays > 0 { rays(cast) } else { 1 }) {
        let target = targets[n % targets.len()];
        let attack = attacks::roll(self, target, aim);
        let parts = damage(cast, spell.damage, cast.bonus + cast.ray_bonus);
        if attack.hits {
            hit = attacks::land(target, attack, hits::roll(parts, attack.critical), #{ source: "spell" });
            cast.bonus = 0;
            if (!spell.inflicts.is_empty() || spell.lingering != "") && !creature::is_dead(target) {
                ongoing::start(target, self, leaves(cast));
            }
        } else if spell.half {
            hits::deal_with(target, hits::halved(hits::roll(parts, false)), #{ source: "spell" });
        }
    }
    hit
}

// One roll serves all targets.
private fn heal(self, cast, targets) {
    let formula = scaled(cast, cast.spell.heal);
    let rolled = ();
    for target in targets {
        let amount = if cast.supreme || creature::has_status(target, "beacon-of-hope") {
            notation::highest(formula)
        } else {
            rolled = rolled ?? dice.roll(formula);
            rolled
        };
        amount = max(0, amount) + cast.heal_bonus;
        say(`${element.name(cast.spell)} heals ${element.name(target)} by ${amount}`);
        if amount > 0 {
            combat.heal(target, amount);
        }
    }
    if creature::has_feature(self, "blessed-healer") && targets != [self] {
        combat.heal(self, 2 + cast.slot);
    }
}
