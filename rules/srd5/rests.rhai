// Hit dice, and short and long rests.

import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/tally" as tally;

// Largest first, which is the order in which a long rest gives them back.
const HIT_DICE = [12, 10, 8, 6];
const HOUR = 3600;

fn hit_dice(key, self) {
    let count = 0;
    for class in self.classes {
        if class.hit_die == key {
            count += level.of(self, class);
        }
    }
    count
}

fn hit_dice_left(key, self) { tally::left(self, `d${key}`, self[`hit_dice_d${key}`]) }

fn short_rest(self, args) {
    if self.dying {
        refuse("DOWN", `${self.name} is dying, and must be stable or healed to take a short rest`);
    }
    ongoing::rest(self, HOUR);
    let healed = 0;
    let rolled = 0;
    for die in HIT_DICE {
        healed += spend_hit_dice(self, die, args[`d${die}`]);
        rolled += args[`d${die}`];
    }
    if rolled > 0 && self.song_of_rest_die > 0 {
        healed += dice.roll(`1d${self.song_of_rest_die}`);
    }
    life::heal(self, healed);

    for resource in self.resources {
        if resource.rest == "short" {
            tally::record(self, element.id(resource), 0);
        }
    }
    if list.has(self, "features", "font-of-inspiration") {
        tally::record(self, "bardic-inspiration", 0);
    }
    if list.has(self, "features", "sorcerous-restoration") {
        tally::regain(self, "sorcery-points", 4);
    }
    tally::record(self, "pact", 0);
    self.raging = false;
}

private fn spend_hit_dice(self, die, count) {
    let left = self[`hit_dice_d${die}_left`];
    if count > left {
        refuse("NO_HIT_DICE", `${self.name} has ${left} d${die} hit dice left, not ${count}`);
    }
    tally::spend(self, `d${die}`, count);
    let healed = 0;
    for n in 0..count {
        healed += max(0, dice.roll(`1d${die}`) + self.con_mod);
    }
    healed
}

fn long_rest(self) {
    if self.down {
        refuse("DOWN", `${self.name} must be alive and have a hit point to gain from a long rest`);
    }
    ongoing::end_concentration(self);
    ongoing::rest(self, 8 * HOUR);
    let due = max(1, div_floor(self.level, 2));
    let still_spent = #{};
    for die in HIT_DICE {
        let spent = self[`hit_dice_d${die}`] - self[`hit_dice_d${die}_left`];
        if spent > due {
            still_spent[`d${die}`] = spent - due;
        }
        due = max(0, due - spent);
    }
    self.spent = still_spent;
    self.exhaustion = max(0, self.exhaustion - 1);
    self.wounds = 0;
    self.temp_hp = 0;
    self.raging = false;
}
