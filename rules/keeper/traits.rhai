// Helpers, for any script that imports this one.

const HIGHEST = 8;

// A score of 3 or 4 is average, and every two points away from that count one.
fn bonus(score) {
    div_floor(score - 3, 2)
}
