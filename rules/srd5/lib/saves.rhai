// Saving throws, and what befalls those who fail them.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/ongoing" as ongoing;

// Gives the total, or () for the helpless, who fail without a roll.
fn roll(self, ability, dc, context) {
    if self.helpless && ability in ["str", "dex"] {
        return say(`${self.name} is helpless and fails the ${element.name(element.find("ability", ability))} save`);
    }
    let edges = d20::edges_of(self, d20::kinds_of("saves", ability), context + #{ ability: ability });
    let face = d20::roll(self, d20::net(edges + [context.get("edge")]));
    d20::boosted(self, "save", face + self[`save_${ability}`], dc)
}

// The context may have an `edge`, and tells effects whether the save is `forced` by a foe, whether that is by `magic`,
// and `against` which conditions and damage types. A creature of another game rolls a bare d20.
fn succeeds(target, ability, dc, context) {
    let total = if creature::is_ours(target) { roll(target, ability, dc, context) } else { dice.roll("1d20") };
    let saved = total != () && total >= dc;
    if total != () {
        let save = `the DC ${dc} ${element.name(element.find("ability", ability))} save`;
        say(`${element.name(target)} ${if saved { "makes" } else { "fails" }} ${save} with ${total}`);
    }
    saved || ("forced" in context && event.emit(target, "save.failed", #{ saved: false }).saved)
}

// Plays a fireball, a breath or a poison: first each target's save, then the damage once for all, and then its effects.
// Without a `save` everybody fails. `leaves` is a row for `ongoing::start`, which those get who have failed.
fn force(source, targets, threat) {
    threat = #{ save: "", half: false, damage: [], leaves: #{ inflicts: [] }, source: "mundane" } + threat;
    let against = threat.leaves.inflicts + threat.damage.map(|part| part.split(" ")[1]);
    let context = #{ forced: true, magic: threat.source == "spell", against: against };
    let saved = [];
    for target in targets {
        saved.push(threat.save != "" && succeeds(target, threat.save, threat.dc, context));
    }
    let hit = if threat.half || false in saved { hits::roll(threat.damage, false) } else { #{} };
    for (target, n) in targets {
        // Evasion takes one more step from all to half to nothing.
        let steps = if !saved[n] { 0 } else if threat.half { 1 } else { 2 };
        if threat.half && threat.save == "dex" && evades(target) {
            steps += 1;
        }
        if steps < 2 && !hit.is_empty() {
            let share = if steps == 0 { hit } else { hits::halved(hit) };
            say(`${threat.name} deals ${hits::total(share)} to ${element.name(target)}`);
            hits::deal_with(target, share, #{ source: threat.source });
        }
        if !saved[n] && !threat.leaves.inflicts.is_empty() && !creature::is_dead(target) {
            ongoing::start(target, source, threat.leaves + #{ name: threat.name, save: threat.save, dc: threat.dc });
        }
    }
}

private fn evades(target) {
    creature::has_feature(target, "evasion") || (creature::is_monster(target) && "Evasion" in target.traits)
}

// Repeats the save of a row of `ongoing`, and ends the row on a success.
fn shakes_off(entry, edge) {
    let context = #{ forced: true, magic: entry.spell != "", against: entry.inflicts, edge: edge };
    let saved = succeeds(entry.owner, entry.save, entry.dc, context);
    if saved {
        ongoing::end(entry);
    }
    saved
}
