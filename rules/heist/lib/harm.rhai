// Harm has four levels. The penalties of the first two are effects of its rows, in thief.json.

const FATAL = 4;
const HEALING_SEGMENTS = 4;

fn free_boxes(thief, level) {
    catalogue.get("heist-harm", level).boxes - thief.harm.filter(|wound| wound.level == level).len()
}

// Harm that finds its level full moves up to the next.
fn inflict(thief, level, name) {
    while free_boxes(thief, level) == 0 {
        level += 1;
    }
    if name == "" {
        name = catalogue.get("heist-harm", level).name;
    }
    row.add(thief, "harm", #{ name: name, level: level });
    if thief.healing > 0 {
        thief.healing = 0;
    }
    switch level {
        1 => say(`${thief.name} takes harm of level 1, and acts with less effect.`),
        2 => say(`${thief.name} takes harm of level 2, and rolls one die less.`),
        3 => say(`${thief.name} takes harm of level 3, and can hardly act without help.`),
        _ => say(`${thief.name} dies.`),
    }
    event.emit(thief, "harmed", #{ level: level });
}

// Each time that the healing clock fills, every wound drops by a level.
fn heal(thief, segments) {
    let filled = thief.healing + segments;
    while filled >= HEALING_SEGMENTS {
        filled -= HEALING_SEGMENTS;
        for wound in thief.harm {
            if wound.level == 1 {
                row.remove(wound);
            } else {
                wound.level -= 1;
            }
        }
        say(`${thief.name} is on the mend.`);
    }
    thief.healing = if thief.harm.is_empty() { 0 } else { filled };
}
