// A hit is a map of damage by type, such as #{ slashing: 6, radiant: 8 }.
//
// It reaches its target in one call, so that whatever the target does once for each hit is done once. The call has the
// total, the main `type`, and in `including` the parts of other types: "8 radiant, 3 necrotic".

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

fn deal(target, hit, main_type) {
    let including = "";
    for type in hit.keys() {
        if type != main_type {
            including += `${if including == "" { "" } else { ", " }}${hit[type]} ${type}`;
        }
    }
    combat.damage(target, total(hit), #{ type: main_type, including: including });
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
    for digit in word.chars() {
        if digit !in "0123456789" {
            return false;
        }
    }
    word.len() <= 4
}
