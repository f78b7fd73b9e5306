// What thieves and their crew both do to the crew's sheet.

const HEAT_BOXES = 9;
const MOST_WANTED = 4;

// A thief may be without a crew, and then this is `()`.
fn of(thief) {
    thief.crew.get(0)
}

fn tick(clock, segments) {
    clock.filled = clamp(clock.filled + segments, 0, clock.size);
    if clock.full {
        say(`The clock ${clock.name} is full.`);
    } else {
        say(`The clock ${clock.name} stands at ${clock.filled} of ${clock.size}.`);
    }
}

fn move_tide(crew, segments) {
    crew.tide = clamp(crew.tide + segments, 0, crew.max_tide);
    if crew.flooded {
        say("The sea is back. From now on, things are desperate.");
    } else {
        say(`The tide stands at ${crew.tide} of ${crew.max_tide}.`);
    }
}

// A full track becomes a wanted level, and what is left over starts the next.
fn add_heat(crew, amount) {
    let heat = crew.heat + amount;
    while heat >= HEAT_BOXES {
        heat -= HEAT_BOXES;
        crew.wanted = min(crew.wanted + 1, MOST_WANTED);
        say(`The Excise puts up posters. The wanted level is ${crew.wanted}.`);
    }
    crew.heat = heat;
}

fn pay(crew, price) {
    if crew.coin < price {
        refuse("NO_COIN", `that costs ${price} coin, and the crew has ${crew.coin}`);
    }
    crew.coin -= price;
}
