// Runs in place of the sharing when qvs.json has "sharing": false. Ships that are still in store come
// back as slots are free, first those of the player with the lowest Q value.

fn return_ships(game) {
    for player in qvs.sorted(game.contenders, "q") {
        for stored in player.return_order {
            if qvs.free_slots() == 0 {
                return;
            }
            let old_id = stored.id;
            let ship = qvs.swap_in(stored);
            qvs.tell(player, "swapped-in", #{ ship: ship, old_id: old_id, x: ship.x, y: ship.y });
        }
    }
}
