// What haulers, their rows and foes have in common.

const WORST = 5;
const BEST = 95;

// Nothing is hopeless, and nothing is sure.
fn limited(chance) {
    clamp(chance, WORST, BEST)
}

fn gained(hauler, skill) {
    if skill in hauler.gains { hauler.gains[skill] } else { 0 }
}

fn require_standing(who) {
    if who.is_down {
        refuse("DOWN", `${who.name} is down`);
    }
}

// The target may be of another game, so it is known only by its roles.
fn chance_to_hit(attacker, fighting, target) {
    require_standing(attacker);
    if target == attacker {
        refuse("OWN_TARGET", `${attacker.name} needs someone else to attack`);
    }
    if combat.get(target, "defeated") == true {
        refuse("TARGET_DOWN", "the target is down already");
    }
    limited(fighting - (combat.get(target, "defence") ?? 0))
}

// The roll that hit counts toward the force, so skill lets the harder blows land.
fn land_blow(attacker, roll, target) {
    let entry = catalogue.get("d100-damage", roll + attacker.force);
    say(`${attacker.name} lands a ${entry.blow} blow.`);
    combat.damage(target, dice.roll(entry.dice));
}

fn wound(who, amount) {
    who.wounds += clamp(amount - who.armour, 0, who.hp);
}

// An edit may have left more wounds than hit points. Those do not need healing.
fn recover(who, amount) {
    who.wounds = max(0, min(who.wounds, who.max_hp) - amount);
}
