// A hit is a map of damage by type, such as #{ slashing: 6, radiant: 8 }.
//
// It reaches its target in one call, so that whatever the target does once for each hit is done once. The call has the
// total, the main `type`, and in `including` the parts of other types: "8 radiant, 3 necrotic".

import "rules/srd5/lib/notation" as notation;

fn add(hit, type, amount) {
    if amount > 0 {
        hit[type] = amount + (hit.get(type) ?? 0);
    }
    hit
}

fn total(hit) {
    let sum = 0;
    for amount in hit.values() {
        sum += amount;
    }
    sum
}

// Rolls parts such as ["2d6+3 piercing", "1d6 fire"], in that order.
fn roll(parts, critical) {
    let hit = #{};
    for part in parts {
        let words = part.split(" ");
        hit = add(hit, words[1], dice.roll(notation::times(words[0], if critical { 2 } else { 1 })));
    }
    hit
}

// It is the total that is halved, so two odd parts lose only 1 between them.
fn halved(hit) {
    let half = #{};
    let sum = 0;
    for type in hit.keys() {
        sum += hit[type];
        half = add(half, type, div_floor(sum, 2) - total(half));
    }
    half
}

fn deal(target, hit, main_type) { deal_with(target, hit, #{ type: main_type }); }

// `details` may have any other parameter of the action `damage`.
fn deal_with(target, hit, details) {
    if hit.is_empty() {
        return;
    }
    let main_type = details.get("type") ?? hit.keys()[0];
    let including = "";
    for type in hit.keys() {
        if type != main_type {
            including += `${if including == "" { "" } else { ", " }}${hit[type]} ${type}`;
        }
    }
    combat.damage(target, total(hit), details + #{ type: main_type, including: including });
}

// The hit that the arguments of the action `damage` describe.
fn received(args) {
    let hit = #{};
    let parts = if args.including == "" { [] } else { args.including.split(",") };
    for part in parts {
        let words = part.to_lower().split();
        if words.len() != 2 || !is_amount(words[0]) || element.find("damage_type", words[1]) == () {
            refuse("BAD_DAMAGE", `"${part}" is not an amount and a damage type, such as "8 radiant"`);
        }
        hit = add(hit, words[1], parse_int(words[0]));
    }
    let rest = args.amount - total(hit);
    if rest < 0 {
        refuse("BAD_DAMAGE", `${args.amount} damage cannot include ${args.including}`);
    }
    add(hit, args.type, rest)
}

private fn is_amount(word) {
    for place in 0..word.len() {
        if word.sub_string(place, 1) !in "0123456789" {
            return false;
        }
    }
    word.len() <= 4
}
