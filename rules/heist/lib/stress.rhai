// Stress is what a thief pays with, and a trauma is the price of running out.

fn mark(thief, amount) {
    if amount == 0 {
        return;
    }
    if thief.stress + amount < thief.max_stress {
        thief.stress += amount;
    } else {
        break_down(thief);
    }
}

fn relieve(thief, amount) {
    if thief.stress > 0 {
        thief.stress = max(0, thief.stress - amount);
    }
}

private fn break_down(thief) {
    let left = element.all("heist-trauma").filter(|trauma| !list.has(thief, "traumas", trauma));
    let trauma = ask(thief, "trauma", #{ label: "It is all too much. What mark does it leave?", options: left, default: left[0] });
    list.add(thief, "traumas", trauma);
    thief.stress = 0;
    thief.sated = true;
    thief.dropped_out = true;
    switch thief.status {
        "retired" => say(`${thief.name} has had enough, and gives up the trade.`),
        "out" => say(`${thief.name} breaks down, and is out of this score.`),
        _ => say(`${thief.name} breaks down, and is never quite the same.`),
    }
}
