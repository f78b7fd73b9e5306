// The handlers of the statuses in status.json. `self` is the status, and `event.holder` the creature that has it.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/ongoing" as ongoing;

fn add_die(self, event) {
    if event.kind in self.rolls {
        let bonus = event.bonus + dice.roll(self.die, element.name(self));
        if self.once {
            ongoing::end_all(event.holder, "inflicts", element.id(self));
        }
        #{ bonus: bonus }
    }
}

fn add_radiance(self, event) { radiant(event, 1, 4) }

fn brand(self, event) {
    let slot = row.find(event.holder, "ongoing", "spell", "branding-smite").slot;
    ongoing::end_all(event.holder, "inflicts", "branding-smite");
    radiant(event, slot, 6)
}

private fn radiant(blow, count, die) {
    #{ hit: hits::add(blow.hit, "radiant", dice.roll(`${if blow.critical { 2 * count } else { count }}d${die}`)) }
}

fn embolden(self, event) {
    let hero = event.holder;
    hero.temp_hp = max(hero.temp_hp, row.find(hero, "ongoing", "spell", "heroism").amount);
}

// The wave of lethargy costs a turn, which matters only in a fight.
fn tire(self, event) {
    let holder = event.holder;
    if event.status == "haste" && creature::is_fighting(holder) {
        ongoing::start(holder, holder, #{ name: "Lethargy", inflicts: ["lethargy"], ends: ["own-end"] });
    }
}

fn calm(self, event) {
    if event.status == "rage" && element.stored(event.holder, "raging") {
        event.holder.raging = false;
    }
}
