import "rules/prices" as prices;

const SOUND_HULL = 10;

fn create(input) { #{ hull: SOUND_HULL } }

// High water and a battered hull both leave less room.
fn capacity(self) { self.hull - river.level() }

fn load(self) {
    let total = 0;
    for traveller in self.aboard { total += traveller.weight; }
    total
}

fn fares(self) { prices::FARE * self.aboard.len() }

fn board(self, args) {
    if list.has(self, "aboard", args.traveller) { refuse("ABOARD", "they are aboard already"); }
    list.add(self, "aboard", args.traveller);
}

fn cross(self) {
    // A refusal after casting off takes the count of crossings back, and the bell stays silent.
    river.cast_off();
    if self.load > self.capacity { refuse("OVERLOADED", "the ferry lies too deep"); }
    if river.current() > 6 {
        self.hull -= 1;
        say("The current drags the ferry over the rocks.");
    }
    self.coins += self.fares;
    for traveller in self.aboard { element.delete(traveller); }
}

// This rule does not look at the purse, because the plugin's guard allows no debts.
fn mend(self) {
    self.coins -= 5;
    self.hull = SOUND_HULL;
}
