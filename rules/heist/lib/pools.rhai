// Every roll in the game is a pool of d6, of which one die counts.

const PROGRESS = #{ failure: 1, partial: 2, success: 3, critical: 5 };

// Gives the die that counts, and its `result`. An empty pool is the lower of two dice, and is never critical.
fn throw_dice(count, label) {
    let faces = dice.faces(if count > 0 { `${count}d6` } else { "2d6kl1" }, label);
    faces.sort();
    let die = faces[-1];
    let result = if faces.filter(|face| face == 6).len() >= 2 {
        "critical"
    } else if die == 6 {
        "success"
    } else if die >= 4 {
        "partial"
    } else {
        "failure"
    };
    #{ die: die, result: result }
}

// In downtime nothing goes wrong, and the result only says how far the work gets.
fn progress(result) {
    PROGRESS[result]
}

fn better(one, other) {
    if PROGRESS[other] > PROGRESS[one] { other } else { one }
}
