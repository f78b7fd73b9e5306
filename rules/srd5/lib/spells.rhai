// Casting a spell that has been paid for, and the spells that the columns of spells.csv cannot express.

import "rules/srd5/lib/casting" as casting;
import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/wounds" as wounds;

const HOUR = 3600;
const REVIVING = ["revivify", "raise-dead", "resurrection", "true-resurrection"];

fn cast(self, cast, targets) {
    let spell = cast.spell;
    if spell.time == "reaction" {
        life::use_reaction(self);
    }
    // A spell that harms nobody is for the caster, if it names nobody else.
    let helps = spell.save == "" && spell.attack == "" && spell.damage.is_empty() && spell.area == "";
    if helps && spell.range == "self" && spell.targets == 1 && targets != [] && targets != [self] {
        refuse("SELF_ONLY", `${element.name(spell)} can only be cast on oneself`);
    }
    if helps && targets.is_empty() && (spell.heal != "" || spell.inflicts != [] || spell.id == "false-life") {
        targets = [self];
    }
    cast.option = checked_option(spell, cast.option, targets);
    let raised = if cast.slot > spell.level { ` at level ${cast.slot}` } else { "" };
    say(`${self.name} casts ${element.name(spell)}${raised}`);
    ongoing::end_all(self, "ends", "cast");
    if spell.concentration {
        ongoing::end_concentration(self);
    }
    keep_up(self, cast, targets);
    if spell.timing != "later" {
        apply(self, cast, targets);
    }
    if spell.played != "full" {
        say(`The table decides the rest of ${element.name(spell)}`);
    }
}

private fn checked_option(spell, option, targets) {
    if option != "" && option !in spell.options {
        refuse("NO_SUCH_OPTION", `the options of ${element.name(spell)} are ${spell.options}`);
    }
    // A cure goes for what ails its target.
    for condition in if option == "" && spell.cures == ["*"] { spell.options } else { [] } {
        if targets.some(|target| creature::is_ours(target) && list.has(target, "conditions", condition)) {
            return condition;
        }
    }
    if option == "" { spell.options.get(0) ?? "" } else { option }
}

// The caster gets a row for a spell that takes concentration, can be used again, or leaves no row on its targets.
private fn keep_up(self, cast, targets) {
    let spell = cast.spell;
    if !spell.concentration && (spell.duration == "instantaneous" || (spell.inflicts != [] && spell.timing == "once")) {
        return;
    }
    let old = row.find(self, "casts", "spell", spell.id);
    if old != () && (spell.level == 0 || spell.timing == "again") {
        row.remove(old);
    }
    let seconds = spell.seconds;
    if spell.id == "hunters-mark" && cast.slot >= 3 {
        seconds = HOUR * if cast.slot >= 5 { 24 } else { 8 };
    }
    let columns = #{
        name: element.name(spell), spell: spell.id, slot: cast.slot, option: cast.option, seconds: seconds,
        targets: ids(targets), concentration: spell.concentration,
    };
    let endings = if seconds == ongoing::ROUND { [#{ event: "turn.end", of: self, next: true }] } else { [] };
    ongoing::add_row(self, "casts", columns, endings);
}

private fn ids(targets) {
    let ids = [];
    for target in targets {
        if element.id(target) !in ids {
            ids.push(element.id(target));
        }
    }
    ids
}

// `kept` is a row of `casts`, such as a Spiritual Weapon that strikes again.
fn repeat(self, cast, kept, targets) {
    life::require_able(self);
    if cast.spell.timing == "once" {
        refuse("NOT_REPEATABLE", `${kept.name} acts only as it is cast`);
    }
    if cast.spell.id == "hunters-mark" {
        kept.targets = ids(targets);
    }
    apply(self, cast + #{ option: kept.option }, targets);
}

private fn apply(self, cast, chosen) {
    let spell = cast.spell;
    let name = element.name(spell);
    cast = #{ bonus: 0, ray_bonus: 0, heal_bonus: 0, potent: false, supreme: false } + cast;
    let most = spell.targets + if spell.more_targets { cast.slot - spell.level } else { 0 };
    if spell.rays > 0 {
        most = casting::rays(cast);
    }
    if most > 0 && chosen.len() > most {
        refuse("TOO_MANY_TARGETS", `${name} has at most ${most} here, not ${chosen.len()}`);
    }
    let targets = [];
    for target in chosen {
        let type = creature::type(target);
        let fits = type !in spell.spares && (spell.only.is_empty() || type in spell.only);
        if fits && creature::is_dead(target) == (spell.id in REVIVING) {
            targets.push(target);
        } else {
            say(`${name} does not affect ${element.name(target)}`);
        }
    }
    if targets.is_empty() {
        return;
    }
    let target = targets[0];
    switch spell.id {
        "magic-missile" => magic_missile(cast, targets),
        "sleep" | "color-spray" => overwhelm(self, cast, targets),
        "mass-heal" => mass_heal(cast, targets),
        "vampiric-touch" => {
            let hit = casting::attack(self, cast, targets);
            let drained = if creature::is_ours(target) { wounds::through(target, hit, "spell") } else { hit };
            if !self.dead {
                life::heal(self, div_floor(hits::total(drained), 2));
            }
        }
        "false-life" => self.temp_hp = max(self.temp_hp, dice.roll(casting::scaled(cast, spell.amount))),
        "power-word-kill" => if health(target) <= 100 { slay(target) },
        "power-word-stun" => if health(target) <= 150 { ongoing::start(target, self, casting::leaves(cast)) },
        "spare-the-dying" => if creature::is_character(target) && target.dying {
            element.act(target, "stabilize", #{});
        },
        "dispel-magic" => if creature::is_ours(target) { dispel(self, cast, target) },
        "revivify" | "raise-dead" => revive(target, 1),
        "resurrection" | "true-resurrection" => revive(target, target.max_hp),
        _ => casting::play(self, cast, targets),
    }
}

private fn health(target) { combat.get(target, "health") ?? 0 }

// The darts go round the targets. They strike at once, so each target takes its share as one hit.
private fn magic_missile(cast, targets) {
    for (target, n) in targets {
        event.emit(target, "magic_missile");
        if creature::has_status(target, "shield") {
            say(`Shield keeps Magic Missile off ${element.name(target)}`);
        } else {
            let darts = div_ceil(casting::rays(cast) - n, targets.len());
            let amount = dice.roll(`${darts}d4+${darts + cast.bonus}`);
            cast.bonus = 0;
            say(`Magic Missile deals ${amount} to ${element.name(target)}`);
            hits::deal_with(target, #{ force: amount }, #{ source: "spell" });
        }
    }
}

// A pool of hit points takes the weakest first.
private fn overwhelm(self, cast, targets) {
    let pool = dice.roll(casting::scaled(cast, cast.spell.amount));
    let proofs = if cast.spell.id == "sleep" { ["charmed", "asleep", "unconscious"] } else { ["blinded"] };
    targets.sort(|a, b| health(a) - health(b));
    for target in targets {
        let unaware = health(target) == 0 || (creature::is_ours(target) && list.has(target, "conditions", proofs[-1]));
        let by = creature::type(self);
        if !unaware && !proofs.some(|proof| creature::is_immune(target, proof, by)) && health(target) <= pool {
            pool -= health(target);
            ongoing::start(target, self, casting::leaves(cast));
        }
    }
}

// The pool fills up the targets in the order given.
private fn mass_heal(cast, targets) {
    let pool = parse_int(cast.spell.amount);
    for target in targets {
        let share = clamp((combat.get(target, "maximum") ?? 0) - health(target), 0, pool);
        pool -= share;
        if share > 0 {
            combat.heal(target, share);
        }
    }
    casting::cure(cast, targets);
}

private fn slay(target) {
    if creature::has_status(target, "death-ward") {
        ongoing::end_all(target, "inflicts", "death-ward");
    } else if creature::is_ours(target) {
        life::kill(target);
    } else if health(target) > 0 {
        combat.damage(target, health(target));
    }
}

private fn revive(target, hp) {
    if creature::is_character(target) && target.exhaustion == 6 {
        target.exhaustion = 5;
    }
    target.killed = false;
    life::set_hp(target, hp);
    ongoing::settle(target);
}

private fn dispel(self, cast, target) {
    for entry in target.ongoing {
        if entry in target.ongoing && entry.spell != "" {
            let ends = entry.slot <= cast.slot;
            if !ends {
                let face = d20::roll(self, d20::net_edge(self, ["checks"], [cast.edge]));
                let dc = 10 + entry.slot;
                ends = d20::boosted(self, "check", face + self[`check_${cast.ability}`], dc) >= dc;
            }
            if ends {
                ongoing::end(entry);
            }
        }
    }
}

// Shield is offered against a hit that 5 more armor class would stop, and against Magic Missile, which has no total.
fn shield_would_help(self, event) {
    let free = self.can_react && !creature::has_status(self, "shield") && !creature::has_status(self, "lethargy");
    free && ("total" !in event || event.total < self.ac + 5)
}
