// The handlers of abilities. Here `self` is the ability, and `event.holder` is the thief who has it.

import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/once" as once;
import "rules/heist/lib/pools" as pools;
import "rules/heist/lib/stress" as stress;

// The Eel

fn read_the_water(self, event) {
    let thief = event.holder;
    if event.danger == "tide" && once::is_left(thief, self) && ask(thief, "read_the_water", #{ label: "Read the water, and lose no time?", default: true }) {
        once::spend(thief, self);
        return #{ severity: 0 };
    }
}

fn thrill(self, event) {
    if event.result in ["success", "critical"] {
        stress::relieve(event.holder, 1);
    }
}

// The Latch

fn second_try(self, event) {
    let thief = event.holder;
    if event.result == "failure" && once::is_left(thief, self) && ask(thief, "second_try", #{ label: "That failed. Use your second try?", default: true }) {
        once::spend(thief, self);
        return #{ result: pools::throw_dice(event.dice, thief.name).result };
    }
}

fn homework(self, event) {
    let options = #{ until: ["roll.failed", "score.end"], "for": #{ attribute: #{ eq: "wits" } } };
    effect.add(event.holder, "mod_dice", 1, "Homework", options);
}

fn needle_and_gut(self, event) {
    let options = #{ type: "care", until: "score.start", "for": #{ activity: #{ eq: "recover" } } };
    for member in crews::of(event.holder).members {
        effect.add(member, "mod_downtime", 1, "Needle and gut", options);
    }
}

// The Bollard

fn leg_up(self, event) {
    if event.attribute == "sinew" {
        return #{ stress: 0 };
    }
}

fn seeing_red(self, event) {
    if event.holder.phase == "score" {
        effect.add(event.holder, "mod_dice", 1, "Seeing red", #{ until: [#{ event: "roll.done", count: 2 }, "score.end"] });
    }
}

// The Gull

fn alibi(self, event) {
    #{ heat: event.heat - 1 }
}

fn haggler(self, event) {
    if event.coin > 0 {
        return #{ coin: event.coin + 1 };
    }
}
