// Money, shopping and starting equipment.

import "rules/srd5/lib/coins" as coins;

// In copper.
fn wealth(self) { self.cp + 10 * self.sp + 50 * self.ep + 100 * self.gp + 1000 * self.pp }

fn earn(self, args) { self[args.coin] += args.amount; }

fn pay(self, args) {
    if self[args.coin] >= args.amount {
        self[args.coin] -= args.amount;
    } else {
        coins::pay(self, args.amount * coins::WORTH[args.coin]);
    }
}

fn buy(self, args) {
    let ware = catalogue.get("equipment", args.item);
    coins::pay(self, args.count * ware.cost);
    stow(self, ware.id, args.count * ware.bundle);
}

fn sell(self, args) {
    let item = args.item;
    if args.count > item.count || !catalogue.has("equipment", item.item) {
        refuse("NOT_FOR_SALE", `${self.name} has no ${args.count} of ${item.name} with a listed price`);
    }
    let ware = catalogue.get("equipment", item.item);
    coins::gain(self, div_floor(args.count * ware.cost, 2 * ware.bundle));
    if args.count == item.count { row.remove(item); } else { item.count -= args.count; }
}

// A pack is unpacked, and a weapon gets a row of `attacks` too. Mounts and vehicles carry themselves.
private fn stow(self, id, count) {
    let ware = catalogue.get("equipment", id);
    if !ware.contents.is_empty() {
        for part in ware.contents {
            let words = part.split(" ");
            stow(self, words[-1], count * amount(words));
        }
        return;
    }
    let held = row.find(self, "inventory", "name", ware.name);
    if held == () {
        let weight = if ware.kind == "transport" { 0.0 } else { ware.weight.to_float() / ware.bundle };
        row.add(self, "inventory", #{ name: ware.name, item: id, count: count, weight: weight });
    } else {
        held.count = min(1000000, held.count + count);
    }
    if ware.kind == "weapon" && row.find(self, "attacks", "weapon", id) == () {
        row.add(self, "attacks", #{ weapon: id });
    }
}

// The tables write "20 arrow", or "dagger" for one.
private fn amount(words) { if words.len() == 2 { parse_int(words[0]) } else { 1 } }

// In starting-equipment.csv `;` parts the items, `|` their alternatives, and `+` joins what comes together.
fn take_starting_equipment(self, args) {
    self.equipped = true;
    for origin in [self.levels[0].class] + self.background {
        if !catalogue.has("starting_equipment", element.id(origin)) {
            continue;
        }
        let kit = catalogue.get("starting_equipment", element.id(origin));
        coins::gain(self, kit.gold * coins::WORTH.gp);
        for item in kit.items.split("; ") {
            for part in pick(self, item.split(" | "), args.choose).split(" + ") {
                let words = part.split(" ");
                let id = if part.starts_with("any-") { pick(self, weapons(part), args.choose) } else { words[-1] };
                stow(self, id, amount(words));
                if id == "shield" && !self.shield {
                    element.act(self, "don_shield", #{});
                } else if element.find("armor", id) != () && self.armor.is_empty() {
                    element.act(self, "don_armor", #{ armor: id });
                }
            }
        }
    }
}

private fn pick(self, options, choose) {
    if !choose || options.len() == 1 {
        return options[0];
    }
    ask(self, "equipment", #{ label: "Which one?", options: options, default: options[0] })
}

// "any-simple" or "any-martial-melee".
private fn weapons(wish) {
    let fitting = catalogue.rows("weapon").filter(|weapon| `any-${weapon.category}-${weapon.kind}`.starts_with(wish));
    fitting.map(|weapon| weapon.id).filter(|id| catalogue.has("equipment", id))
}
