// A crew's sheet. How a score begins and ends is in score.rhai.

import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/pools" as pools;

// `opening` is the position of a score's first roll, and `()` once that has been made.
fn create(input) {
    #{ heat: 0, wanted: 0, tide: 0, opening: () }
}

// The dead and the retired keep their sheets, but no longer count.
fn members(self) {
    element.all("heist").filter(|thief| list.has(thief, "crew", self) && thief.status in ["ready", "out"])
}

fn clock_names(self) {
    self.clocks.map(|clock| clock.name)
}

fn tick(self, args) {
    crews::tick(row.find(self, "clocks", "name", args.clock), args.segments);
}

fn fortune(self, args) {
    switch pools::throw_dice(args.dice, self.name).result {
        "critical" => say("It could not have gone better."),
        "success" => say("It goes well."),
        "partial" => say("It goes half well."),
        _ => say("It goes badly."),
    }
}

fn buy(self, args) {
    if list.has(self, "upgrades", args.upgrade) {
        refuse("OWNED", "the crew has that already");
    }
    crews::pay(self, args.upgrade.price);
    list.add(self, "upgrades", args.upgrade);
}

// A click on a track runs one of these, so that the last box does what it does in play.

fn set_tide(self, args) {
    crews::move_tide(self, args.value - self.tide);
}

fn set_heat(self, args) {
    crews::add_heat(self, args.value - self.heat);
}

fn set_wanted(self, args) {
    self.wanted = args.value;
}

fn set_coin(self, args) {
    self.coin = args.value;
}

// Invariants

fn heat_is_in_range(self) {
    self.heat >= 0 && self.heat < crews::HEAT_BOXES && self.wanted <= crews::MOST_WANTED
}

fn no_clock_overflows(self) {
    self.clocks.all(|clock| clock.filled <= clock.size)
}
