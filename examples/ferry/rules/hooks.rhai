// The program calls `on_dusk` at the end of each day, in every script that has it.
fn on_dusk(ferry) {
    let toll = min(river.crossings(), ferry.coins);
    ferry.coins -= toll;
    say(`The warden collects a toll of ${toll}.`);
}
