// Between scores, each thief has time for two activities. More cost coin.

import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/harm" as harm;
import "rules/heist/lib/pools" as pools;
import "rules/heist/lib/stress" as stress;

const FREE_ACTIVITIES = 2;
const HEAT_OF_EXCESS = 2;

fn start_downtime(self, event) {
    self.activities = FREE_ACTIVITIES;
}

fn projects(self) {
    (crews::of(self)?.clocks ?? []).filter(|clock| clock.kind == "project" && !clock.full).map(|clock| clock.name)
}

// A vice has its hold on a thief's weakest side. Relief that finds no stress to clear is excess.
fn indulge(self) {
    take_time(self);
    let weakest = min(self.wits, min(self.sinew, self.nerve));
    let relief = pools::throw_dice(weakest + bonus(self, "indulge"), self.name).die;
    if relief > self.stress {
        say(`${self.name} overdoes it, and boasts to the wrong people.`);
        crews::add_heat(crews::of(self), HEAT_OF_EXCESS);
    } else {
        say(`${self.name} finds comfort in ${self.vice}, and clears ${relief} stress.`);
    }
    stress::relieve(self, relief);
    self.sated = true;
}

// The one die is that of whatever barber the crew can find.
fn recover(self) {
    if self.harm.is_empty() {
        refuse("UNHURT", `${self.name} has no harm`);
    }
    take_time(self);
    let segments = labour(self, 1, "recover");
    say(`${self.name} is patched up, which moves the healing clock by ${segments}.`);
    harm::heal(self, segments);
}

fn lie_low(self, args) {
    let crew = crews::of(self);
    if crew.heat == 0 {
        refuse("NO_HEAT", "the crew has no heat to lose");
    }
    take_time(self);
    crew.heat = max(0, crew.heat - labour(self, self[args.skill], "lie_low"));
    say(`${self.name} covers the tracks. The heat is down to ${crew.heat}.`);
}

fn work(self, args) {
    take_time(self);
    let clock = row.find(crews::of(self), "clocks", "name", args.project);
    crews::tick(clock, labour(self, self[args.skill], "work"));
}

fn train(self) {
    if self.has_trained {
        refuse("TRAINED", `${self.name} has trained already since the last score`);
    }
    take_time(self);
    self.has_trained = true;
    self.xp += 1 + bonus(self, "train");
    say(`${self.name} practises, and has ${self.xp} experience.`);
}

private fn take_time(thief) {
    if thief.activities > 0 {
        thief.activities -= 1;
        return;
    }
    crews::pay(crews::of(thief), 1);
    // The purse is everyone's, so nobody should dip into it by mistake. A refusal gives the coin back.
    if !ask(thief, "pay", #{ label: "Your free time is used up. Pay 1 coin for more?", default: true }) {
        refuse("NO_TIME", `${thief.name} has no time left`);
    }
}

private fn bonus(thief, activity) {
    effect.total(thief, "mod_downtime", #{ activity: activity })
}

private fn labour(thief, count, activity) {
    pools::progress(pools::throw_dice(count + bonus(thief, activity), thief.name).result)
}
