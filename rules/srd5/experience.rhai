// Experience points. They only tell when a level is due, so a table may as well go by milestones.

fn earned_level(self) { catalogue.rows("experience").filter(|step| step.xp <= self.xp).len() }
fn next_level_xp(self) { if self.level < 20 { catalogue.get("experience", self.level + 1).xp } }

// What the foes in the world are worth, apart from those that have been awarded.
fn encounter_xp(self) { foes().reduce(|sum, foe| sum + foe.xp, 0) }

private fn foes() { element.all("monster").filter(|monster| monster.side == "foes" && !monster.awarded) }

fn gain_xp(self, args) {
    self.xp += args.amount;
    if self.earned_level > self.level {
        say(`${self.name} has the experience for level ${self.earned_level}`);
    }
}

// Without a `party`, all living characters share alike.
fn award_xp(self, args) {
    let party = if args.party.is_empty() { element.all("srd5").filter(|hero| !hero.dead) } else { args.party };
    let worth = 0;
    // A troll at 0 hit points gets up again, unless it is seared.
    for foe in foes().filter(|foe| foe.dead || (foe.down && foe.seared)) {
        worth += foe.xp;
        foe.awarded = true;
    }
    if party.is_empty() || worth < party.len() {
        refuse("NO_XP", "no defeated foe has experience left to share");
    }
    for hero in party {
        element.act(hero, "gain_xp", #{ amount: min(1000000, div_floor(worth, party.len())) });
    }
}
