// Initiative, weapon attacks and Uncanny Dodge. lib/attacks.rhai has what all attacks share.

import "rules/srd5/lib/attacks" as attacks;
import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/d20" as d20;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/slots" as slots;
import "rules/srd5/lib/tally" as tally;

fn initiative(self) { self.check_dex }
fn attacks_per_action(self) { 1 + self.mod_extra_attacks }
fn critical_range(self) { 20 - self.mod_critical_range }

fn roll_initiative(self) {
    let edge = d20::net(d20::edges_of(self, ["checks", "dex_checks", "initiative"], #{ ability: "dex" }));
    self.initiative_roll = d20::roll(self, edge) + self.initiative;
    if list.has(self, "features", "perfect-self") && self.ki_left == 0 {
        tally::record(self, "ki", self.max_ki - 4);
    }
    if list.has(self, "features", "superior-inspiration") && self.bardic_inspiration_left == 0 {
        tally::record(self, "bardic-inspiration", self.max_bardic_inspiration - 1);
    }
}

fn attack(self, args) {
    let weapon = args.attack;
    let target = args.target;
    life::require_able(self);
    require_grip(self, weapon);
    if args.reaction {
        life::use_reaction(self);
    }
    if args.reckless {
        require_feature(self, "reckless-attack");
        ongoing::start(self, self, #{ name: "Reckless Attack", inflicts: ["reckless"], ends: ["own-start"] });
    }
    let unwieldy = self.size == "small" && "heavy" in weapon.properties;
    let sacred = list.has(self, "statuses", "sacred-weapon");
    let attack = #{
        name: weapon.name, bonus: weapon.to_hit + if sacred { self.cha_bonus } else { 0 }, melee: weapon.melee,
        ability: weapon.ability, edges: [args.edge, if unwieldy { -1 }], critical_range: self.critical_range,
    };
    if args.sneak {
        require_opening(self, weapon, attacks::edge(self, target, attack));
    }
    attack = attacks::roll(self, target, attack);
    if !attack.hits {
        return;
    }
    if weapon.type == "none" {
        return attacks::land(target, attack, #{}, #{});
    }
    let smite = smite_dice(self, args);
    let hit = roll_damage(self, weapon, attack.critical, args.sneak, smite);
    hit = attacks::enhanced(self, target, attack, hit, weapon.type);
    let ki = weapon.weapon == "unarmed-strike" && list.has(self, "features", "ki-empowered-strikes");
    let source = if weapon.magic > 0 || weapon.pact || sacred || ki { "magic" } else { weapon.material };
    attacks::land(target, attack, hit, #{ type: weapon.type, source: source });
}

private fn require_feature(self, id) {
    if !list.has(self, "features", id) {
        refuse("NO_FEATURE", `${self.name} does not have ${element.name(element.find("feature", id))}`);
    }
}

// Spends a slot on Divine Smite, and gives the number of d8. Characters who spar outside a fight are not asked.
private fn smite_dice(self, args) {
    let slot = args.smite;
    let target = args.target;
    let armed = args.attack.melee && args.attack.weapon != "unarmed-strike";
    let can_smite = armed && list.has(self, "features", "divine-smite");
    if !can_smite && slot > 0 {
        refuse("NO_SMITE", "a smite takes Divine Smite and a melee weapon");
    }
    let sparring = creature::is_character(target) && !creature::is_fighting(self);
    let is_open = can_smite && slot == 0 && !sparring && !creature::is_dead(target);
    let levels = if is_open { slots::levels_left(self) } else { [] };
    if !levels.is_empty() && ask(self, "divine_smite", #{ label: "Spend a slot on Divine Smite?", default: false }) {
        slot = levels[0];
        if levels.len() > 1 {
            slot = ask(self, "smite_slot", #{ label: "Of which level?", options: levels, default: slot });
        }
    }
    if slot == 0 {
        return 0;
    }
    slots::spend(self, slot);
    min(5, slot + 1) + if creature::type(target) in ["undead", "fiend"] { 1 } else { 0 }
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
    require_feature(self, "sneak-attack");
    if edge < 0 || (attack.melee && "finesse" !in attack.properties) {
        refuse("NO_SNEAK_ATTACK", "a sneak attack takes a finesse or ranged weapon, and no disadvantage");
    }
    if self.sneak_turn == this_turn() {
        refuse("NO_SNEAK_ATTACK", `${self.name} has dealt a sneak attack in this turn already`);
    }
}

// Outside a fight there are no turns to tell apart, so this is ().
private fn this_turn() { if combat.round() > 0 { `${combat.round()} ${element.id(combat.current())}` } }

fn forget_last_fight(self, event) {
    if self.sneak_turn != "" || self.provoked {
        self.sneak_turn = "";
        self.provoked = false;
    }
}

// Gives the damage by type. Sneak Attack has the weapon's type, and a penalty lowers no other type than that.
private fn roll_damage(self, attack, critical, sneak, smite) {
    let times = if critical { 2 } else { 1 };
    let weapon = roll_weapon(self, attack, critical);
    if sneak {
        weapon += dice.roll(`${times * self.sneak_attack_dice}d6`);
        if this_turn() != () {
            self.sneak_turn = this_turn();
        }
    }
    let hit = hits::add(#{}, attack.type, max(0, weapon));
    if attack.melee && attack.weapon != "unarmed-strike" && list.has(self, "features", "improved-divine-smite") {
        hit = hits::add(hit, "radiant", dice.roll(`${times}d8`));
    }
    if smite > 0 {
        hit = hits::add(hit, "radiant", dice.roll(`${times * smite}d8`, "Divine Smite"));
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

fn offer_uncanny_dodge(self, event) {
    let amount = hits::total(event.hit);
    let sees = !list.has(self, "conditions", "blinded");
    let able = list.has(self, "features", "uncanny-dodge") && self.can_react && sees;
    let question = #{ label: `Halve ${amount} damage by Uncanny Dodge?`, default: true };
    if able && amount > 0 && ask(self, "uncanny_dodge", question) {
        life::use_reaction(self);
        say(`${self.name} halves ${amount} damage to ${div_floor(amount, 2)}, by Uncanny Dodge`);
        #{ hit: hits::halved(event.hit) }
    }
}
