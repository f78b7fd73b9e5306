"""Five turns of each example add-on."""

import json
import math
from itertools import pairwise

from expectations import (
    ADDON_ONLY,
    NO_LINK,
    QVS_CODE,
    Run,
    Tally,
    minefield_record,
    object_record,
    require_equal,
    require_seen,
    score_record,
)
from phost_files import (
    MINE_LEVEL,
    OFFERED,
    PLANET_LEVEL,
    PLANETS,
    PLAYERS,
    QUEUE,
    Game,
    padded,
    require,
    wrapped_distance,
)
from stand_in import Host


def start_turn(host: Host, turn: int) -> None:
    """The first turn has the test game's own earlier mail. After it, every other turn has some."""
    if turn > 1:
        host.next_turn()
    if turn % 2 == 0:
        host.run_other_addon(player=1)


def lay_mines(run: Run, player: int, command: str, planet: int, most: int) -> None:
    game, base = run.wanted, run.wanted.base(planet)
    x, y = game.position(planet)
    fields = {field: game.minefield(field) for field in range(1, 501)}
    free = [field for field, mines in fields.items() if not mines["units"]]
    own = [
        field
        for field, mines in fields.items()
        if mines["units"] and (mines["x"], mines["y"], mines["owner"], mines["web"]) == (x, y, player, 0)
    ]
    field = (own or free)[0]
    before = units = fields[field]["units"]
    for kind in range(10, 0, -1):
        while most > 0 and base[f"torpedoes_{kind}"]:
            if units + kind**2 > 150**2:
                run.tally["fields at their limit"] += 1
                break
            base[f"torpedoes_{kind}"] -= 1
            most -= 1
            units += kind**2
    if units == before:
        run.refuse(player, command, "the base has no torpedo to lay, or its minefield is as large as it can be.")
        return
    fields[field].update(x=x, y=y, owner=player, units=units, web=0)
    run.records[player].append(minefield_record(game, field, planet, reason=0))
    lines = [
        f"{game.planet_name(planet)} has laid {units - before} mines.",
        f"Field {field} now has {units}, radius {math.isqrt(units)}.",
    ]
    run.message(player, "Mines laid", ("minefield", field), lines)
    run.tally["fields enlarged" if own else "fields laid"] += 1


def sweep_mines(run: Run, player: int, planet: int) -> None:
    game, base, name = run.wanted, run.wanted.base(planet), run.wanted.planet_name(planet)
    power = (1 + base["defense"] // 20) * base["beam_tech"] ** 2 * 4
    has_swept = False
    for field in range(1, 501):
        mines = game.minefield(field)
        place = (mines["x"], mines["y"])
        distance = wrapped_distance(game.position(planet), place, 2000)
        if not mines["units"] or mines["owner"] == player or distance > 20 + math.isqrt(mines["units"]):
            continue
        if game.grants(mines["owner"], player, MINE_LEVEL):
            run.tally["allied fields spared"] += 1
            continue
        swept = min(power, mines["units"])
        mines["units"] -= swept
        run.records[player].append(minefield_record(game, field, 0, reason=1))
        lines = [f"{name} has swept {swept} mines.", f"Field {field} has {mines['units']} left."]
        run.message(player, "Mines swept", ("minefield", field), lines)
        run.tally["fields thinned" if mines["units"] else "fields swept away"] += 1
        run.tally["sweeps across the edge"] += distance < math.dist(game.position(planet), place) - 1
        has_swept = True
    if not has_swept:
        run.say(player, f"{name} found no hostile mines in its reach.")


def check_base_mines(host: Host, tally: Tally) -> None:
    host.set_up({**ADDON_ONLY, "exampleBaseMines": True})
    with host.edit() as game:
        # Base 172 of player 1 gets more torpedoes than one field can hold.
        game.base(172).update(torpedoes_10=200, torpedoes_2=30)
        x, y = game.position(172)
        game.minefield(2).update(x=x + 30, y=y, owner=2, units=900)
        game.minefield(3).update(x=x, y=y + 10, owner=5, units=400)
        game.minefield(5).update(x=x, y=y, owner=1, units=100, web=1)
        # The first of these two is just in reach, and the second is just out of it.
        game.minefield(6).update(x=x, y=y - 30, owner=7, units=100, web=1)
        game.minefield(7).update(x=x, y=y - 31, owner=7, units=120)
        # This one reaches base 183 of player 3 across the edge of the map.
        game.minefield(500).update(x=1010, y=game.position(183)[1], owner=4, units=2500)
    turns = [
        [(1, "lay 172 10"), (3, "lay 34 2"), (1, "sweep 172"), (1, "sweep 172"), (2, "lay 172 5"), (11, "sweep 1")],
        [(1, "lay 172 999"), (3, "sweep 183"), (5, "lay 494 64"), (1, "sweep 172"), (3, "lay 34 0")],
        [(1, "sweep 172"), (1, "lay 172 999"), (2, "lay 95 30"), (3, "lay 34 9"), (3, "lay 34 9")],
        [(3, "sweep 183"), (2, "sweep 95"), (1, "lay 313 43"), (3, "lay 126 -4")],
        [(3, "lay 126 46"), (1, "sweep 172"), (2, "lay 95 1"), (3, "sweep 183")],
    ]
    for turn, commands in enumerate(turns, 1):
        start_turn(host, turn)
        host.send_commands([*(f"{player}: basemines: {text}" for player, text in commands), "4: other: lay 1 1"])
        run = Run(host, tally)
        swept = set()
        for player, text in commands:
            command = f"basemines: {text}"
            planet, *torpedoes = map(int, text.split()[1:])
            if run.wanted.base(planet)["owner"] != player:
                run.refuse(player, command, "you have no starbase there.")
            elif torpedoes:
                lay_mines(run, player, command, planet, torpedoes[0])
            elif planet in swept:
                run.refuse(player, command, "this base has swept already in this turn.")
            else:
                swept.add(planet)
                sweep_mines(run, player, planet)
        run.verify()
    require_seen(tally, "fields laid", "fields enlarged", "fields at their limit", "fields thinned", "refusals")
    require_seen(tally, "fields swept away", "allied fields spared", "sweeps across the edge")


def serves(game: Game, gate: int, player: int) -> bool:
    owner = game.planet(gate)["owner"]
    return owner == player or game.grants(owner, player, PLANET_LEVEL)


def jump_ships(run: Run, gates: dict[str, int]) -> None:
    game = run.wanted
    gate_at = {game.position(planet): planet for planet in gates.values()}
    for slot in game.ships():
        ship, player = game.ship(slot), game.ship(slot)["owner"]
        origin = gate_at.get((ship["x"], ship["y"]))
        target = gates.get(game.ship_text(slot, "friendly_code").read().decode("cp437"))
        if origin is None or target is None or origin == target:
            continue
        name = game.ship_text(slot, "name").read().decode("cp437").rstrip(" \0")
        if not (serves(game, origin, player) and serves(game, target, player)):
            run.tally["ships turned away"] += 1
        elif ship["fuel"] < 10:
            run.message(player, "Stargate", ("ship", slot), [f"{name} needs 10 kt of fuel to jump."])
            run.tally["ships short of fuel"] += 1
        else:
            x, y = game.position(target)
            ship.update(x=x, y=y, waypoint_dx=0, waypoint_dy=0, fuel=ship["fuel"] - 10)
            game.list_ship(slot)
            run.message(player, "Stargate", ("ship", slot), [f"{name} has jumped to {game.planet_name(target)}."])
            is_own = game.planet(origin)["owner"] == game.planet(target)["owner"] == player
            run.tally["jumps by own gates" if is_own else "jumps by allied gates"] += 1


def open_gate(run: Run, gates: dict[str, int], player: int, planet: int) -> None:
    record, command = run.wanted.planet(planet), f"stargate: open {planet}"
    if record["owner"] != player:
        run.refuse(player, command, "that planet is not yours.")
    elif planet in gates.values():
        run.refuse(player, command, "that planet has a gate already.")
    elif record["money"] < 500:
        run.refuse(player, command, "a gate costs 500 megacredits.")
    else:
        code = f"g{len(gates) + 1:02}"
        gates[code] = planet
        record["money"] -= 500
        lines = [
            f"{run.wanted.planet_name(planet)} has a gate.",
            f"A ship at another gate jumps here with the friendly code {code}.",
        ]
        run.message(player, "Stargate opened", ("planet", planet), lines)
        run.tally["gates opened"] += 1


def show_gates(run: Run, gates: dict[str, int]) -> None:
    game = run.wanted
    for code, planet in sorted(gates.items(), key=lambda gate: gate[1]):
        texts = (f"Stargate {code}".encode(), game.player_name(game.planet(planet)["owner"]).encode(), b"")
        record = object_record((1000 + planet, *game.position(planet), 11, 5, 0, -1), texts, QVS_CODE)
        for player in PLAYERS:
            if serves(game, planet, player):
                run.records[player].append(record)


def check_stargates(host: Host, tally: Tally) -> None:
    host.set_up({**ADDON_ONLY, "exampleStargates": True})
    # Each turn has the gates that players ask for, as (player, planet). Players 1 and 5 are allies.
    openings = [[(1, 91), (1, 313), (5, 494), (1, 39), (2, 91)], [(3, 34), (3, 478), (1, 91)], [(2, 165)], [], []]
    # Each turn has the ships that stand ready, as (ship, planet, friendly code, fuel).
    orders = [
        [(44, 91, "g02", 20)],
        [(170, 91, "g03", 10), (215, 91, "g02", 9), (25, 494, "g01", 15), (62, 91, "g02", 20), (20, 313, "g02", 20)],
        [(291, 34, "g05", 20), (342, 34, "g01", 20), (239, 91, "G02", 20), (154, 39, "g01", 20), (44, 313, "g01", 10)],
        [(27, 494, "g02", 20), (364, 91, "g03", 20), (215, 91, "g02", 11)],
        [(69, 494, "g01", 20), (400, 91, "g03", 20), (34, 165, "g04", 20)],
    ]
    gates: dict[str, int] = {}
    for turn in range(1, 6):
        start_turn(host, turn)
        host.send_commands([f"{player}: stargate: open {planet}" for player, planet in openings[turn - 1]])
        with host.edit() as game:
            game.ship_text(170, "name").write(padded("Süße Möwe", 20, "cp437"))
            for slot, planet, code, fuel in orders[turn - 1]:
                x, y = game.position(planet)
                game.ship(slot).update(x=x, y=y, fuel=fuel, waypoint_dx=12, waypoint_dy=-7)
                game.ship_text(slot, "friendly_code").write(code.encode())
                game.list_ship(slot)
            if turn == 4:
                # Player 1 stops sharing planets. Player 5 still does, but from turn 5 only on condition.
                game.offer(1, 5)["value"] = OFFERED | MINE_LEVEL
            if turn == 5:
                game.offer(5, 1)["value"] |= PLANET_LEVEL << 8
        run = Run(host, tally, "Movement")
        jump_ships(run, gates)
        run.verify()

        # PHost moves ships and collects taxes between the two runs.
        with host.edit() as game:
            game.ship(1)["x"] += 1
            game.planet(91)["money"] += 40
        host.run_other_addon(player=5)
        run = Run(host, tally)
        for player, planet in openings[turn - 1]:
            open_gate(run, gates, player, planet)
        show_gates(run, gates)
        run.verify()
    require_seen(tally, "gates opened", "jumps by own gates", "jumps by allied gates", "refusals")
    require_seen(tally, "ships turned away", "ships short of fuel")


def share_slots(run: Run) -> set[int]:
    """Takes QVS's choice of ships and builds as given, and works out the bytes. Returns the slots that it freed."""
    game, freed = run.wanted, set(run.found.free_slots()) - set(run.before.free_slots())
    stored = [
        entry["ship"]["id"]
        for player in PLAYERS
        for entry in json.loads(run.found.content(f"vslots.{player:02}"))["ships"]
        if entry["sinceTurn"] == game.turn()
    ]
    require_equal(sorted(stored), sorted(freed), f"{run.name}: the ships that went into store")
    for slot in freed:
        game.clear_slot(slot)
    game.clear_orders_naming(freed)

    # The game has priority builds, so only the granted builds may stay in the queue.
    queue, earlier = run.found.queue(), {build.read()[:18] for build in run.before.queue()}
    orders = {build.read()[:18] for build in queue}
    require(orders <= earlier and len(orders) == len(queue), f"{run.name}: the queue has a new or a doubled order")
    require_equal(len(queue), len(run.found.free_slots()), f"{run.name}: the builds for the free slots")
    require(all(a["priority"] > b["priority"] for a, b in pairwise(queue)), f"{run.name}: the priorities do not fall")
    game.blocks()[QUEUE].write(run.found.blocks()[QUEUE].read())
    run.tally["ships stored"] += len(freed)
    return freed


def check_score_race(host: Host, tally: Tally) -> None:
    goal = 250
    host.set_up({"exampleScoreRace": True, "raceGoal": goal})
    points = dict.fromkeys(PLAYERS, 0)
    winner = None
    for turn in range(1, 6):
        start_turn(host, turn)
        host.send_commands(["5: qvs: pri 400 s 8", "2: basemines: lay 95 5"] if turn == 1 else [])
        if turn == 2:
            # Player 6 takes just enough planets from player 3 to draw level, above the goal.
            with host.edit() as game:
                plain = [it for it in PLANETS if game.planet(it)["owner"] == 3 and not game.base(it)["owner"]]
                for planet in plain[: points[3] - points[6]]:
                    game.planet(planet)["owner"] = 6
        run = Run(host, tally)
        game = run.wanted
        if winner is None:
            for planet in PLANETS:
                if owner := game.planet(planet)["owner"]:
                    points[owner] += 5 if game.base(planet)["owner"] else 1
        else:
            tally["turns after the win"] += 1
        ranking = sorted(PLAYERS, key=lambda player: -points[player])
        if winner is None and points[ranking[0]] >= goal:
            winner = ranking[0] if points[ranking[0]] > points[ranking[1]] else None
            tally["wins" if winner else "ties"] += 1
        lines = [f"{game.player_name(player):<24}{points[player]:>6}" for player in ranking]
        lines.append(f"Winner: {game.player_name(winner)}" if winner else f"Goal: {goal}")
        for player in PLAYERS:
            run.message(player, "The race", NO_LINK, lines)
            run.records[player].append(score_record(b"Race", QVS_CODE, -1, goal, list(points.values())))
        freed = share_slots(run)
        require(turn > 1 or 8 in freed, "the ship that player 5 put first was not stored")
        run.verify(with_sharing=True)
        host.build_ships()
    require_seen(tally, "ties", "wins", "turns after the win", "ships stored")
