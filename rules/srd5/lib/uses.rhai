// How often a feature can be used, and using it up.

import "rules/srd5/lib/tally" as tally;

// The class tables write this for "unlimited". Such uses are never counted.
const UNLIMITED = 99;

fn maximum(self, id) {
    if !list.has(self, "resources", id) {
        return 0;
    }
    switch id {
        "action-surge" => self.action_surges,
        "arcane-recovery" => div_ceil(self.wizard_level, 2),
        "bardic-inspiration" | "cleansing-touch" => self.cha_bonus,
        "channel-divinity" => max(1, self.channelings),
        "divine-sense" => max(0, 1 + self.cha_mod),
        "indomitable" => self.indomitable_uses,
        "ki" => self.monk_level,
        "lay-on-hands" => 5 * self.paladin_level,
        "natural-recovery" => div_ceil(self.druid_level, 2),
        "rage" => self.rages,
        "signature-spells" => 2,
        "sorcery-points" => self.sorcerer_level,
        "wild-shape" => self.wild_shapes,
        _ => 1,
    }
}

fn left(self, id) {
    tally::left(self, id, maximum(self, id))
}

fn spend(self, id, amount) {
    let name = element.name(element.find("resource", id));
    if !list.has(self, "resources", id) {
        refuse("NO_FEATURE", `${self.name} does not have ${name}`);
    }
    if maximum(self, id) == UNLIMITED {
        return;
    }
    if amount > left(self, id) {
        refuse("SPENT", `${self.name} has ${left(self, id)} left of ${name}, and this takes ${amount}`);
    }
    tally::spend(self, id, amount);
}
