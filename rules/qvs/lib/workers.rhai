// Social workers. A planet keeps how many work there for each player. A player keeps how many he
// employs, and how many he has won from others or lost to them.

fn on(planet, player) {
    planet.kept.get("workers")?.get(`${player.id}`) ?? 0
}

fn idle(player) {
    qvs.setting("XMswWORKERS") + (player.kept.get("workers_won") ?? 0) - (player.kept.get("workers_employed") ?? 0)
}

// A negative count dismisses.
fn employ(planet, player, count) {
    let workers = planet.kept.get("workers") ?? #{};
    let id = `${player.id}`;
    workers[id] = on(planet, player) + count;
    if workers[id] <= 0 {
        workers.remove(id);
    }
    planet.kept.workers = workers;
    player.kept.workers_employed = (player.kept.get("workers_employed") ?? 0) + count;
}

fn win_over(planet, winner, loser, count) {
    for change in [[winner, count], [loser, -count]] {
        let player = change[0];
        employ(planet, player, change[1]);
        player.kept.workers_won = (player.kept.get("workers_won") ?? 0) + change[1];
    }
}
