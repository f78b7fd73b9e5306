// Whatever lasts for a while.
//
// Each spell or feature that acts on a creature is a row of its `ongoing`, which the engine removes when it runs out.
// The row names the conditions and statuses that it `inflicts`, and `settle` keeps the two lists in step with the rows.
// So a condition with two causes is held once, until both have ended. The caster's side of a spell is a row of `casts`.

import "rules/srd5/lib/creature" as creature;

const ROUND = 6;

// `what` has the columns of the row, and may have `seconds` and `concentration`.
fn start(target, source, what) {
    let name = element.name(target);
    let by = creature::type(source);
    if !creature::is_ours(target) {
        return say(`${what.name} takes hold of ${name}, and the table decides what that means`);
    }
    // The others follow from the first, as being restrained follows from a grapple.
    if !what.inflicts.is_empty() && creature::is_immune(target, what.inflicts[0], by) {
        return say(`${name} cannot be ${what.inflicts[0]}`);
    }
    what = #{ seconds: 0, concentration: false, ends: [], damage: "", source: element.id(source) } + what;
    // A caster who is caught in the spell may have lost it by now.
    if what.concentration && source.concentration != what.spell {
        return;
    }
    what.inflicts = what.inflicts.filter(|id| !creature::is_immune(target, id, by));

    // Nobody stands up just because a spell has ended.
    if "prone" in what.inflicts && !list.has(target, "conditions", "prone") {
        list.add(target, "conditions", "prone");
    }
    what.inflicts = what.inflicts.filter(|id| id != "prone");
    if what.inflicts.is_empty() && what.damage == "" {
        return;
    }
    for old in target.ongoing {
        if old.name == what.name && old.source == what.source {
            row.remove(old);
        }
    }
    let endings = if what.remove("concentration") { [#{ event: "concentration.end", of: source }] } else { [] };
    add_row(target, "ongoing", what, endings + turn_endings(target, source, what.ends));
    settle(target);
}

private fn turn_endings(target, source, ends) {
    let endings = [];
    for end in ends {
        let of = if end.starts_with("own") { target } else { source };
        switch end {
            "own-start" | "source-start" => endings.push(#{ event: "turn.start", of: of }),
            "own-end" | "source-end" => endings.push(#{ event: "turn.end", of: of, next: true }),
            "hold" => endings.push(#{ event: "incapacitated", of: of }),
        }
    }
    endings
}

// The clock moves as a round ends, which is before anyone's next turn. So in a fight a round is counted in turns alone.
fn add_row(holder, key, columns, endings) {
    let seconds = columns.remove("seconds");
    let turn = endings.find(|end| end.event.starts_with("turn."));
    if turn != () {
        seconds = ROUND;
    }
    if seconds > 0 {
        columns.ends_at = time.now() + seconds;
        if turn == () || !creature::is_fighting(turn.of) {
            endings.push(#{ time: seconds });
        }
    }
    row.add(holder, key, columns, if endings.is_empty() { #{} } else { #{ until: endings } });
}

// A spell that its only target has shaken off is over, unless it fills an area.
fn end(entry) {
    let holder = entry.owner;
    let caster = element.find("srd5", entry.source) ?? element.find("monster", entry.source);
    let cast = if caster != () { row.find(caster, "casts", "spell", entry.spell) };
    if cast != () && cast.targets == [element.id(holder)] && element.find("spell", cast.spell).area == "" {
        row.remove(cast);
    }
    row.remove(entry);
    settle(holder);
}

// Ends each row that has the word in that column: `end_all(e, "ends", "attack")`, `end_all(e, "inflicts", "rage")`.
fn end_all(e, column, word) {
    let entry = if creature::is_ours(e) { e.ongoing.find(|entry| word in entry[column]) };
    if entry != () {
        end(entry);
        end_all(e, column, word);
    }
}

fn cure(e, condition) {
    end_all(e, "inflicts", condition);
    if creature::is_ours(e) && list.has(e, "conditions", condition) {
        list.remove(e, "conditions", condition);
        settle(e);
    }
}

fn end_concentration(self) {
    let cast = row.find(self, "casts", "concentration", true);
    if cast != () {
        say(`${self.name} stops concentrating on ${cast.name}`);
        row.remove(cast);
        event.emit(self, "concentration.end");
    }
}

// Each creature rests by itself, so a rest leaves the world's clock alone and ends only what would not outlast it.
fn rest(self, seconds) {
    let cast = row.find(self, "casts", "concentration", true);
    if cast != () && cast.ends_at <= time.now() + seconds {
        end_concentration(self);
    }
    for entry in self.ongoing + self.casts {
        if entry.ends_at > 0 && entry.ends_at <= time.now() + seconds {
            row.remove(entry);
        }
    }
    settle(self);
}

// Draws the consequences of a change to a creature's rows, conditions or hit points.
fn settle(self) {
    follow_rows(self);
    if creature::is_character(self) {
        // The field is false for the unconscious anyway. The write keeps the rage from coming back when they wake.
        if element.stored(self, "raging") && !self.raging {
            self.raging = false;
            end_all(self, "inflicts", "rage");
        }
        if self.hp > 0 {
            reset_death_saves(self, false);
        }
    }
    if self.incapacitated {
        end_concentration(self);
        event.emit(self, "incapacitated");
    }
}

fn reset_death_saves(self, stable) {
    if self.death_successes + self.death_failures > 0 || self.stable != stable {
        self.death_successes = 0;
        self.death_failures = 0;
        self.stable = stable;
    }
}

// `imposed` remembers what came from rows, so that a condition which the table gave is never taken away.
private fn follow_rows(self) {
    let wanted = [];
    for entry in self.ongoing {
        wanted += entry.inflicts;
    }
    for id in self.imposed {
        if id !in wanted {
            self.imposed = self.imposed.filter(|other| other != id);
            event.emit(self, "status.end", #{ status: id });
            list.remove(self, list_of(id), id);
            return follow_rows(self);
        }
    }
    for id in wanted {
        if !list.has(self, list_of(id), id) {
            self.imposed.push(id);
            list.add(self, list_of(id), id);
        }
    }
}

private fn list_of(id) { if element.find("condition", id) == () { "statuses" } else { "conditions" } }
