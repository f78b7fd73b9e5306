import "rules/d100/common" as common;

fn create(input) {
    #{ wounds: 0 }
}

fn statistic(key, self) {
    catalogue.get("d100-bestiary", self.kind)[key]
}

fn hp(self) {
    max(0, self.max_hp - self.wounds)
}

fn is_down(self) {
    self.hp == 0
}

fn attack(self, args) {
    let chance = common::chance_to_hit(self, self.fighting, args.target);
    let roll = dice.roll("d%");
    if roll <= chance {
        common::land_blow(self, roll, args.target);
    } else {
        say(`${self.name} misses.`);
    }
}

fn hurt(self, args) {
    common::wound(self, args.amount);
}

fn heal(self, args) {
    common::recover(self, args.amount);
}

fn hp_is_in_range(self) {
    self.hp >= 0 && self.hp <= self.max_hp
}
