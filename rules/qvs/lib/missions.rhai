// What many missions need.

fn own_planet(ship) {
    if ship.planet?.owner != ship.owner {
        refuse("NO_OWN_PLANET");
    }
    ship.planet
}

fn any_planet(ship) {
    if ship.planet == () {
        refuse("NO_PLANET");
    }
    ship.planet
}

// A maximum of 0 means no maximum.
fn up_to(maximum, available) {
    if maximum > 0 { min(maximum, available) } else { available }
}

// How many things at this price the ship's money pays for, up to `most`.
fn affordable(ship, price, most) {
    if price > 0 { min(most, ship.money / price) } else { most }
}

fn change_native_happiness(planet, by) {
    planet.native_happiness = clamp(planet.native_happiness + by, -300, 100);
}
