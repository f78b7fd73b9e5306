// A score is a race between the job's three clocks and the tide.

import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/pools" as pools;
import "rules/heist/lib/stress" as stress;

const OPENINGS = #{ failure: "desperate", partial: "risky", success: "controlled", critical: "controlled" };
const HEAT_BY_NOISE = #{ silent: 0, noticed: 2, loud: 4, riotous: 6 };
const HEAT_OF_BOLTING = 2;
const USUAL_TIDE = 6;

fn phase(self) {
    if self.job.is_empty() { "downtime" } else { "score" }
}

// Between scores, the sheet shows the clock of an ordinary ebb.
fn max_tide(self) {
    (self.job.get(0)?.tide ?? USUAL_TIDE) + self.mod_tide
}

fn flooded(self) {
    self.phase == "score" && self.tide >= self.max_tide
}

// A roll has this position, unless the game master names another.
fn position(self) {
    if self.flooded { "desperate" } else { self.opening ?? "risky" }
}

// Nobody plans. One roll says how things stand when the crew meets its first obstacle.
fn begin_score(self, args) {
    if self.members.is_empty() {
        refuse("NO_MEMBERS", "a score needs at least one thief who has joined the crew");
    }
    let job = args.job;
    list.add(self, "job", job);
    let entry = row.add(self, "clocks", #{ name: "Entry", size: job.entry });
    row.add(self, "clocks", #{ name: "Vault", size: job.vault });
    row.add(self, "clocks", #{ name: "Escape", size: job.escape });
    for member in self.members {
        event.emit(member, "score.start");
    }
    let result = pools::throw_dice(1 + args.edge + self.mod_opening, self.name).result;
    self.opening = OPENINGS[result];
    say(`The water drains away. The first roll is ${self.opening}.`);
    if result == "critical" {
        crews::tick(entry, entry.size);
    }
}

fn end_score(self, args) {
    let payoff = #{ coin: 0, heat: HEAT_BY_NOISE[args.noise] + self.mod_heat };
    let has_loot = is_full(self, "Entry") && is_full(self, "Vault");
    if has_loot {
        payoff.coin = self.job[0].pay;
    }
    if !is_full(self, "Escape") {
        say("The crew bolts, and leaves a trail.");
        payoff.heat += HEAT_OF_BOLTING;
    }
    for member in self.members {
        payoff = event.emit(member, "payoff", #{ coin: payoff.coin, heat: payoff.heat });
        member.xp += if has_loot { 2 } else { 1 };
    }
    let heat = max(0, payoff.heat);
    say(`The score brings ${payoff.coin} coin and ${heat} heat.`);
    self.coin += payoff.coin;
    crews::add_heat(self, heat);
    clear_away(self);
    for member in self.members {
        event.emit(member, "score.end");
    }
    meet_trouble(self);
}

// The game master may have removed the clock, and then it is not in the way.
private fn is_full(crew, name) {
    row.find(crew, "clocks", "name", name)?.full ?? true
}

// Threats and projects outlast the score.
private fn clear_away(crew) {
    for clock in crew.clocks {
        if clock.kind == "obstacle" {
            row.remove(clock);
        }
    }
    list.remove(crew, "job", crew.job[0]);
    crew.tide = 0;
    crew.opening = ();
}

// The better known a crew is, the further down the table it lands.
private fn meet_trouble(crew) {
    let trouble = catalogue.get("heist-trouble", dice.roll("1d6") + div_floor(crew.heat, 3) + crew.wanted);
    say(trouble.description);
    if trouble.coin > 0 {
        crew.coin = max(0, crew.coin - trouble.coin);
    }
    if trouble.heat > 0 {
        crews::add_heat(crew, trouble.heat);
    }
    for member in crew.members {
        stress::mark(member, trouble.stress);
    }
}
