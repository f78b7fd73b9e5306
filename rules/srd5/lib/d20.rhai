// Rolling a d20 with advantage or disadvantage, and the dice that are added to it.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/ongoing" as ongoing;

// One advantage cancels any number of disadvantages, so it is the sources that count and not the modifiers' totals.
fn edges_of(self, kinds, context) {
    let edges = [];
    for kind in kinds {
        for source in effect.sources(self, `edge_${kind}`, context) {
            if source.status in ["applied", "suppressed"] {
                edges.push(source.amount);
            }
        }
    }
    edges
}

fn net(edges) { (if 1 in edges { 1 } else { 0 }) - (if -1 in edges { 1 } else { 0 }) }
fn net_edge(self, kinds, edges) { net(edges + edges_of(self, kinds, #{})) }

// Only Strength and Dexterity have edges of their own.
fn kinds_of(kind, ability) { if ability in ["str", "dex"] { [kind, `${ability}_${kind}`] } else { [kind] } }

fn roll(self, edge) {
    let name = element.name(self);
    let faces = [dice.roll("1d20", name)];
    if edge != 0 {
        faces.push(dice.roll("1d20", name));
    }
    if 1 in faces && creature::is_character(self) && list.has(self, "traits", "lucky") {
        faces[faces.index_of(1)] = dice.roll("1d20", name);
    }
    if edge < 0 { min(faces[0], faces[-1]) } else { max(faces[0], faces[-1]) }
}

// Adds the dice of Bless and its kin to an "attack", "save" or "check", and then offers Bardic Inspiration if that can
// turn a failure into a success. `needed` is () where only the table knows it.
fn boosted(self, kind, total, needed) {
    total += event.emit(self, "roll", #{ kind: kind, bonus: 0 }).bonus;
    let gift = row.find(self, "ongoing", "name", "Bardic Inspiration");
    if gift == () || (needed != () && (total >= needed || total + gift.amount < needed)) {
        return total;
    }
    let label = `Add the d${gift.amount} of Bardic Inspiration to ${total}?`;
    if ask(self, "bardic_inspiration", #{ label: label, default: true }) {
        total += dice.roll(`1d${gift.amount}`, "Bardic Inspiration");
        ongoing::end(gift);
    }
    total
}
