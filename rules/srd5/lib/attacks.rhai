// An attack roll and its damage, whether by a weapon, a claw or a spell.
//
// An attack is a map of `name`, `bonus`, `melee`, `ability` and `edges`. Nobody has a position, so a melee attack is
// taken to come from within 5 feet, and any other from farther away.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;

fn edge(self, target, attack) {
    let own_turn = combat.current() in [self, ()];
    let context = #{ melee: attack.melee, ability: attack.ability, own_turn: own_turn, by: creature::type(self) };
    let edges = attack.edges + d20::edges_of(self, ["attacks"], context);
    if creature::is_ours(target) {
        edges += d20::edges_of(target, ["attacked"], context);
    }
    if creature::type(self) == "undead" && self.ongoing.some(|entry| is_chilled_by(entry, target)) {
        edges.push(-1);
    }
    d20::net(edges)
}

private fn is_chilled_by(entry, caster) { entry.spell == "chill-touch" && entry.source == element.id(caster) }

// Gives the attack with its `total`, and whether it `hits` and is `critical`.
fn roll(self, target, attack) {
    let defence = combat.get(target, "defence");
    if defence == () {
        refuse("NO_DEFENCE", `${element.name(target)} has no defence to roll against`);
    }
    let face = d20::roll(self, edge(self, target, attack));
    let critical = face >= (attack.get("critical_range") ?? 20);
    // Nothing that is added changes a 1 or a critical hit, so nobody is asked about those.
    let needed = if face == 1 || critical { -99 } else { defence };
    let total = d20::boosted(self, "attack", face + attack.bonus, needed);
    if face > 1 && !critical && total >= defence {
        event.emit(target, "attack.hit", #{ total: total });
    }
    attack.total = total;
    attack.hits = critical || (face > 1 && total >= combat.get(target, "defence"));
    attack.critical = attack.hits && (critical || (attack.melee && creature::is_ours(target) && target.defenceless));
    if !attack.hits {
        // In a fight there are many who could be meant.
        let whom = if creature::is_fighting(target) { ` ${element.name(target)}` } else { "" };
        say(`${attack.name}: ${total} misses${whom}`);
    }
    life::provoke(self);
    ongoing::end_all(self, "ends", "attack");
    ongoing::end_all(target, "ends", "attacked");
    attack
}

// Adds what spells on the attacker give to a weapon's hit of this type.
fn enhanced(self, target, attack, hit, type) {
    let mark = row.find(self, "casts", "spell", "hunters-mark");
    if mark != () && element.id(target) in mark.targets {
        hit = hits::add(hit, type, dice.roll(if attack.critical { "2d6" } else { "1d6" }, "Hunter's Mark"));
    }
    event.emit(self, "weapon.hit", #{ hit: hit, critical: attack.critical }).hit
}

// Gives the hit as it was dealt, after the target's reaction.
fn land(target, attack, hit, details) {
    let verb = if attack.critical { "is a critical hit" } else { "hits" };
    say(`${attack.name}: ${attack.total} ${verb} for ${hits::total(hit)}`);
    hit = event.emit(target, "attack.damage", #{ hit: hit }).hit;
    hits::deal_with(target, hit, details + #{ critical: attack.critical });
    hit
}
