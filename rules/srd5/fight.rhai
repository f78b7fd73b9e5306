// Initiative and weapon attacks. A target is known only by its combat roles, so it may be of any framework.

import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/tally" as tally;

fn initiative(self) { self.check_dex }
fn attacks_per_action(self) { 1 + self.mod_extra_attacks }
fn critical_range(self) { 20 - self.mod_critical_range }

fn roll_initiative(self) {
    let edge = d20::net_edge(self, ["checks", "dex_checks", "initiative"], []);
    self.initiative_roll = d20::roll(self, edge) + self.initiative;
    if list.has(self, "features", "perfect-self") && self.ki_left == 0 {
        tally::record(self, "ki", self.max_ki - 4);
    }
    if list.has(self, "features", "superior-inspiration") && self.bardic_inspiration_left == 0 {
        tally::record(self, "bardic-inspiration", self.max_bardic_inspiration - 1);
    }
}

fn attack(self, args) {
    let attack = args.attack;
    let defence = combat.get(args.target, "defence");
    if defence == () {
        refuse("NO_DEFENCE", `${element.name(args.target)} has no defence to roll against`);
    }
    life::require_able(self);
    require_grip(self, attack);

    let unwieldy = self.size == "small" && "heavy" in attack.properties;
    let edge = d20::net_edge(self, ["attacks"], if unwieldy { [args.edge, -1] } else { [args.edge] });
    if args.sneak {
        require_opening(self, attack, edge);
    }

    let face = d20::roll(self, edge);
    let total = face + attack.to_hit;
    let critical = face >= self.critical_range;
    if face == 1 || (total < defence && !critical) {
        say(`${attack.name}: ${total} misses`);
        return;
    }
    let hit = roll_damage(self, attack, critical, args.sneak);
    let amount = hits::total(hit);
    say(`${attack.name}: ${total} ${if critical { "is a critical hit" } else { "hits" }} for ${amount}`);
    if amount > 0 {
        hits::deal(args.target, hit, attack.type);
    }
}

private fn require_grip(self, attack) {
    if self.shield && (attack.grip != "alone" || attack.two_handed) {
        refuse("HANDS_FULL", `${self.name} needs both hands for that, and holds a shield`);
    }
    if attack.grip == "off" && !("light" in attack.properties && attack.melee) {
        refuse("NOT_LIGHT", "only a light melee weapon attacks from the off hand");
    }
}

private fn require_opening(self, attack, edge) {
    if self.sneak_attack_dice == 0 {
        refuse("NO_FEATURE", `${self.name} does not have Sneak Attack`);
    }
    if edge < 0 || (attack.melee && "finesse" !in attack.properties) {
        refuse("NO_SNEAK_ATTACK", "a sneak attack takes a finesse or ranged weapon, and no disadvantage");
    }
}

// Gives the damage by type. Sneak Attack has the weapon's type, and a penalty lowers no other type than that.
private fn roll_damage(self, attack, critical, sneak) {
    if attack.type == "none" {
        return #{};
    }
    let times = if critical { 2 } else { 1 };
    let weapon = roll_weapon(self, attack, critical);
    if sneak {
        weapon += dice.roll(`${times * self.sneak_attack_dice}d6`);
    }
    let hit = hits::add(#{}, attack.type, max(0, weapon));
    if attack.melee && attack.weapon != "unarmed-strike" && list.has(self, "features", "improved-divine-smite") {
        hit = hits::add(hit, "radiant", dice.roll(`${times}d8`));
    }
    hits::add(hit, "necrotic", attack.necrotic_damage)
}

private fn roll_weapon(self, attack, critical) {
    let times = if critical { 2 } else { 1 };
    let extra = if critical && attack.melee && attack.dice > 0 { self.mod_critical_dice } else { 0 };
    let great = attack.melee && attack.two_handed && list.has(self, "styles", "great-weapon-fighting");
    let amount = attack.damage_bonus - attack.necrotic_damage;
    for n in 0..(times * attack.dice + extra) {
        let face = dice.roll(`1d${attack.die}`);
        amount += if great && face <= 2 { dice.roll(`1d${attack.die}`) } else { face };
    }
    amount
}
