// A consequence is a danger with a severity. The thief may soften it before it lands.

import "rules/heist/lib/crews" as crews;
import "rules/heist/lib/harm" as harm;
import "rules/heist/lib/pools" as pools;
import "rules/heist/lib/stress" as stress;

const RESISTED_WITH = #{ tide: "nerve", harm: "sinew", heat: "wits" };
const RESISTING_TAKES_OFF = 2;

// Once the sea is back it cannot rise, so it hurts. What the sheets cannot record is left to the table.
fn real_danger(thief, danger) {
    let crew = crews::of(thief);
    if danger == "tide" && thief.phase != "score" || danger == "heat" && crew == () {
        "other"
    } else if danger == "tide" && crew.flooded {
        "harm"
    } else {
        danger
    }
}

fn face(thief, danger, severity, wound) {
    danger = real_danger(thief, danger);
    switch danger {
        "tide" => say(`The tide is about to rise by ${severity}.`),
        "harm" => say(`${thief.name} is about to take harm of level ${severity}.`),
        "heat" => say(`The crew is about to draw ${severity} heat.`),
        _ => say(`The game master names a consequence of severity ${severity}.`),
    }
    severity = event.emit(thief, "consequence", #{ danger: danger, severity: severity }).severity;
    if danger == "harm" {
        severity = use_armour(thief, severity);
    }
    if severity > 0 && thief.status == "ready" && ask(thief, "resist", #{ label: "Resist it, at a cost in stress?", default: true }) {
        resist(thief, danger);
        severity -= RESISTING_TAKES_OFF;
    }
    if severity <= 0 {
        say(`${thief.name} gets away with it.`);
        return;
    }
    switch danger {
        "tide" => crews::move_tide(crews::of(thief), severity),
        "harm" => harm::inflict(thief, severity, wound),
        "heat" => crews::add_heat(crews::of(thief), severity),
        _ => say(`It happens, with severity ${severity}.`),
    }
}

private fn use_armour(thief, severity) {
    while severity > 0 && thief.armour > 0 && ask(thief, "armour", #{ label: "Use up 1 armour, for one level less?", default: true }) {
        thief.armour_used += 1;
        severity -= 1;
    }
    severity
}

// Resisting always works. The dice only say what it costs.
private fn resist(thief, danger) {
    let attribute = if danger in RESISTED_WITH {
        RESISTED_WITH[danger]
    } else {
        let options = ["wits", "sinew", "nerve"];
        let best = options[0];
        for option in options {
            if thief[option] > thief[best] {
                best = option;
            }
        }
        ask(thief, "attribute", #{ label: "What do you resist with?", options: options, default: best })
    };
    let roll = pools::throw_dice(thief[attribute] + effect.total(thief, "mod_resist", #{ danger: danger }), attribute);
    if roll.result == "critical" {
        say(`${thief.name} laughs it off, and clears 1 stress.`);
        stress::relieve(thief, 1);
    } else {
        let cost = 6 - roll.die;
        say(`${thief.name} resists for ${cost} stress.`);
        stress::mark(thief, cost);
    }
}
