// Shares out the ship slots, after the missions. It is one transaction.

import "rules/qvs/lib/goods" as goods;
import "rules/qvs/lib/q" as q;
import "rules/qvs/lib/recycling" as recycling;

fn share_slots(game) {
    // The average, the two orders of players and what can be built are all fixed now.
    game.fixed_hull_mass = game.average_hull_mass;
    let average = game.average_q;
    let rising = qvs.sorted(game.contenders, "q");
    let givers = rising.filter(|player| player.q > average).order(|a, b| b.q - a.q);
    let wishes = rising.map(|player| wishes_of(player));
    let needed = needed_for_clones(wishes);
    for player in game.contenders {
        qvs.tell(player, "standing", #{ q: q::format(player.q), average: q::format(average) });
    }
    let offers = givers.map(|player| player.swap_order.filter(|ship| ship.id <= game.ship_limit && ship.id !in needed));

    // 1. Players below the average get slots. 2. Where none is free, a player above it gives one up.
    let remembered = [];
    for own in wishes {
        for wish in own {
            let is_owed = wish.player.q < average;
            while is_owed && !offers.is_empty() && qvs.free_slots() == 0 {
                let ship = offers[0].shift();
                if ship != () && can_spare(ship, average) { give_up(ship) } else { offers.shift() }
            }
            if is_owed && qvs.free_slots() > 0 { fulfil(wish) } else { remembered.push(wish) }
        }
    }

    // 3. Slots that are still free go to the other wishes. No ship is swapped out for those.
    for wish in remembered {
        if qvs.free_slots() > 0 && !is_off(wish) {
            fulfil(wish);
        } else if "build" in wish {
            qvs.tell(wish.player, "build", #{ base: wish.base, outcome: if is_off(wish) { "off" } else { "held" } });
        }
    }
}

// Stored ships come before new ones.
private fn wishes_of(player) {
    let stored = player.return_order.map(|ship| #{ player: player, stored: ship });
    let builds = player.builds.filter(|build| build.can_be_built);
    stored + builds.map(|build| #{ player: player, build: build, base: build.base_id, source: build.source })
}

// A player may lose a clone with its source, but must not take another player's with it.
private fn needed_for_clones(wishes) {
    let ids = [];
    for own in wishes {
        ids += own.filter(|wish| wish.get("source") != () && wish.source.player != wish.player).map(|wish| wish.source.id);
    }
    ids
}

private fn is_off(wish) {
    "build" in wish && !list.has(wish.player, "builds", wish.build)
}

private fn can_spare(ship, average) {
    let player = ship.player;
    q::value(player, player.hull_mass - ship.hull_mass, player.ship_count - 1) >= average
}

private fn fulfil(wish) {
    if "build" in wish {
        qvs.grant(wish.build);
        qvs.tell(wish.player, "build", #{ base: wish.base, outcome: "granted" });
    } else {
        let old_id = wish.stored.id;
        let ship = qvs.swap_in(wish.stored);
        qvs.tell(wish.player, "swapped-in", #{ ship: ship, old_id: old_id, x: ship.x, y: ship.y });
    }
}

// A ship marked `r` is taken apart, unless there is nowhere to put its parts.
private fn give_up(ship) {
    let player = ship.player;
    let planet = if ship.recycle { nearest(ship, player.planets.filter(|planet| planet.base != ())) ?? nearest(ship, player.planets) };
    if planet != () && goods::fits(planet, recycling::remains(ship)) {
        goods::deposit(planet, recycling::remains(ship));
        qvs.tell(player, "recycled", #{ ship: ship, planet: planet });
        qvs.remove(ship);
    } else {
        qvs.tell(player, "swapped-out", #{ ship: ship });
        qvs.swap_out(ship);
    }
}

// Of two that are equally near, the first.
private fn nearest(ship, planets) {
    let best = ();
    for planet in planets {
        if best == () || qvs.distance(ship, planet) < qvs.distance(ship, best) {
            best = planet;
        }
    }
    best
}
