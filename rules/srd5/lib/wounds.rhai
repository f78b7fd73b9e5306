// Taking damage. The action `damage` calls `take`, sees to dying in its framework's own way, and calls `recoil`.

import "rules/srd5/lib/creature" as creature;
import "rules/srd5/lib/hits" as hits;
import "rules/srd5/lib/life" as life;
import "rules/srd5/lib/ongoing" as ongoing;
import "rules/srd5/lib/saves" as saves;

// Gives the `amount` that got through, its `types`, the hit points `before`, and the `excess` beyond them.
fn take(self, args) {
    let hit = through(self, hits::received(args), args.source);
    let amount = if self.dead { 0 } else { hits::total(hit) };
    if amount != args.amount && !self.dead {
        say(`${self.name} takes ${amount} damage instead of ${args.amount}`);
    }
    let absorbed = min(amount, self.temp_hp);
    if absorbed > 0 {
        self.temp_hp -= absorbed;
    }
    let before = self.hp;
    life::set_hp(self, before - (amount - absorbed));
    if before > 0 && self.hp == 0 && list.has(self, "statuses", "death-ward") {
        life::set_hp(self, 1);
        ongoing::end_all(self, "inflicts", "death-ward");
    }
    #{ amount: amount, types: hit.keys(), before: before, excess: amount - absorbed - before }
}

// Each type meets the defences by itself. Resistance comes before vulnerability, so with both an odd amount loses 1.
fn through(self, hit, source) {
    let rest = #{};
    for type in hit.keys() {
        let amount = hit[type];
        let typed = type != "untyped";
        if (typed && self[`immunity_${type}`] > 0) || is_listed(self, "immunities", type, source) {
            continue;
        }
        if effect.total(self, "mod_resistance", #{ type: type, magic: source in ["magic", "spell"] }) > 0
            || is_listed(self, "resistances", type, source)
            || (typed && creature::is_character(self) && list.has(self, "resistances", type)) {
            amount = div_floor(amount, 2);
        }
        let vulnerable = (typed && self[`vulnerability_${type}`] > 0)
            || is_listed(self, "vulnerabilities", type, source);
        rest = hits::add(rest, type, if vulnerable { 2 * amount } else { amount });
    }
    rest
}

// Whether one of a monster's three lists covers this damage.
private fn is_listed(self, key, type, source) {
    if !creature::is_monster(self) {
        return false;
    }
    let names = self[key];
    let mundane = source !in ["magic", "spell", self.bypass] && type in ["bludgeoning", "piercing", "slashing"];
    type in names
        || (source == "spell" && "spells" in names)
        || (mundane && ("nonmagical weapons" in names || `nonmagical ${type}` in names))
}

// What being hurt ends or puts at risk.
fn recoil(self, blow) {
    ongoing::settle(self);
    if blow.amount == 0 || self.dead {
        return;
    }
    life::provoke(self);
    if self.concentration != () && !saves::succeeds(self, "con", max(10, div_floor(blow.amount, 2)), #{}) {
        ongoing::end_concentration(self);
    }
    ongoing::end_all(self, "ends", "damage");
    for entry in self.ongoing {
        if entry in self.ongoing && ("damage-save" in entry.ends || "damage-advantage" in entry.ends) {
            saves::shakes_off(entry, if "damage-save" in entry.ends { 0 } else { 1 });
        }
    }
}
