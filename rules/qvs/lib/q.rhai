// The Q value: how much fleet a player has for each planet. Replace this file to change the formula.

// `hull_mass` and `ships` are given apart, so that the sharing of slots can ask "what if".
fn value(player, hull_mass, ships) {
    let fleet = hull_mass + ships * player.game.average_hull_mass;
    fleet / (player.planet_weight + 10.0) / player.race_factor
}

// A planet counts in full from 100 clans on.
fn planet_weight(planets) {
    let clans = 0;
    for planet in planets {
        clans += min(planet.clans, 100);
    }
    clans / 100.0
}

// Ships are swapped out by falling priority, the default of -1 last, then by rising mass and id.
fn swap_rank(ship) {
    [-ship.priority, ship.mass, ship.id]
}

// With one decimal, for a message.
fn format(q) {
    let tenths = div_round(q * 10.0, 1);
    `${tenths / 10}.${abs(tenths % 10)}`
}
