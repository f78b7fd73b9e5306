// Some abilities work once in a score.

fn is_left(thief, ability) {
    thief.phase == "score" && element.id(ability) !in thief.used_abilities
}

fn spend(thief, ability) {
    thief.used_abilities.push(element.id(ability));
}
