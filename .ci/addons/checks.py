"""Plays add-ons on the test games, and compares the bytes that QVS writes with those that the rules call for.

Usage: checks.py RULEKEEPER_BINARY GAMES_DIR
"""

import json
import math
import re
import struct
import sys
import tempfile
import textwrap
from collections import Counter, defaultdict
from itertools import pairwise, zip_longest
from pathlib import Path

from phost_files import (
    FORBIDDEN,
    MINE_LEVEL,
    NEW_EXPERIENCE,
    OFFERED,
    PLANET_LEVEL,
    PLANETS,
    PLAYERS,
    QUEUE,
    UFO_TEXTS,
    Game,
    Message,
    Mismatch,
    padded,
    parse_message,
    require,
    split_util,
    util_record,
    wrapped_distance,
)
from stand_in import Host

ADDON_ONLY = {"sharing": False, "missions": False}
NO_LINK = ("add-on", 0)
QVS_CODE = 20822
# The main run writes these files for the players. PHost does not read them.
PLAYER_FILE = re.compile(r"plyinfo\d\d\.txt|swppri\d\d\.lst|vsshps\d\d\.lst|vslots\.\d\d")
MAIL_FILE = re.compile(r"mess\.ext|messpnt\.ext|util([1-9]|1[01])\.ext")

# This counts what happened, so that a check in which nothing happens cannot pass.
Tally = Counter[str]


def require_equal(found: object, wanted: object, what: str) -> None:
    require(found == wanted, f"{what}:\n  found  {found!r}\n  wanted {wanted!r}")


def require_seen(tally: Tally, *events: str) -> None:
    for event in events:
        require(tally[event], f"the check never came to this case: {event}")


class Run:
    """One run of QVS. A check does to `wanted` what the rules say, and `verify` compares that with `found`."""

    def __init__(self, host: Host, tally: Tally, stage: str | None = None, charset: str = "cp437") -> None:
        self.before, self.wanted = host.read(), host.read()
        host.call_qvs(stage)
        self.found = host.read()
        self.tally, self.stage, self.charset = tally, stage, charset
        self.name = f"turn {self.before.turn()}, {stage or 'main run'}"
        self.messages: dict[int, list[Message]] = defaultdict(list)
        self.paragraphs: dict[int, list[str]] = defaultdict(list)
        self.records: dict[int, list[bytes]] = defaultdict(list)

    def message(self, player: int, title: str, link: tuple[str, int], lines: list[str]) -> None:
        wrapped = [part for line in lines for part in textwrap.wrap(line, 40, break_on_hyphens=False)]
        for start in range(0, len(wrapped), 13):
            self.messages[player].append(Message(player, link, title, wrapped[start : start + 13]))

    def say(self, player: int, text: str) -> None:
        self.paragraphs[player].append(text)

    def refuse(self, player: int, command: str, reason: str) -> None:
        self.say(player, f'Your command "{command}" was not carried out: {reason}')
        self.tally["refusals"] += 1

    def verify(self, with_sharing: bool = False) -> None:
        self.verify_files()
        self.verify_messages(with_sharing)
        self.verify_records()
        self.tally["runs"] += 1

    def verify_files(self) -> None:
        for name in sorted(self.wanted.files.keys() | self.found.files.keys()):
            if MAIL_FILE.fullmatch(name) or (PLAYER_FILE.fullmatch(name) and not self.stage):
                continue
            require(name in self.found.files, f"{self.name}: {name} is missing")
            require(name in self.wanted.files, f"{self.name}: {name} should not be there")
            found, wanted = self.found.content(name), self.wanted.content(name)
            if found != wanted:
                at = next(index for index, (a, b) in enumerate(zip_longest(found, wanted)) if a != b)
                require_equal(found[at : at + 24].hex(" "), wanted[at : at + 24].hex(" "), f"{self.name}: {name}@{at}")
            self.tally["files"] += 1

    def verify_messages(self, with_sharing: bool) -> None:
        earlier, stored = self.before.messages(), self.found.messages()
        require_equal(stored[: len(earlier)], earlier, f"{self.name}: the earlier messages")
        new = [parse_message(receiver, text, self.charset) for receiver, text in stored[len(earlier) :]]
        for player in PLAYERS:
            own = [message for message in new if message.receiver == player]
            titled = [message for message in own if message.title != "QVS"]
            for found, wanted in zip_longest(titled, self.messages[player]):
                require_equal(found, wanted, f"{self.name}: a message for player {player}")
            # QVS gathers all else under its own title. With sharing, that has the report on slots too.
            if not with_sharing:
                text = " ".join(line for message in own if message.title == "QVS" for line in message.lines if line)
                require_equal(text, " ".join(self.paragraphs[player]), f"{self.name}: the answers to player {player}")
        self.tally["messages"] += len(new)

    def verify_records(self) -> None:
        for player in PLAYERS:
            name = f"util{player}.ext"
            records = split_util(self.before.content(name)) + self.records[player]
            for found, wanted in zip_longest(split_util(self.found.content(name)), records):
                require_equal(found, wanted, f"{self.name}: a record in {name}")
            self.tally["util records"] += len(self.records[player])


def minefield_record(game: Game, field: int, planet: int, reason: int) -> bytes:
    mines = game.minefield(field)
    values = (field, mines["x"], mines["y"], mines["owner"], mines["units"], mines["web"], planet, reason)
    # Both types have the same layout. QVS sends type 46 for the ids above 500.
    return util_record(0 if field <= 500 else 46, struct.pack("<4hi3h", *values))


def score_record(name: bytes, score: int, turns: int, limit: int, values: list[int]) -> bytes:
    return util_record(51, name.ljust(50) + struct.pack("<2h12i", score, turns, limit, *values))


def object_record(numbers: tuple[int, ...], texts: tuple[bytes, bytes, bytes], code: int) -> bytes:
    """The numbers are the id, x, y, colour, radius, speed and heading."""
    data = struct.pack("<7h", *numbers) + b"".join(text.ljust(20) for text in texts) + struct.pack("<h", code)
    return util_record(33, data)


def file_record(name: str, content: bytes) -> bytes:
    return util_record(34, padded(name, 12) + b"\1" + content)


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


def set_owner(game: Game, slot: int, owner: int) -> None:
    """The ship is under no remote control, and forbids it if its owner's new ships do."""
    game.ship(slot)["owner"] = owner
    forbids = game.remote_control(0)["true_owner"] >> owner & 1
    game.remote_control(slot).update(controller=FORBIDDEN if forbids else 0, true_owner=0)
    game.list_ship(slot)


def create_ship(game: Game, owner: int, hull: int, x: int, y: int) -> int:
    """Puts a ship with all defaults into the lowest free slot, and returns its id."""
    slot, spec = game.free_slots()[0], game.hull(hull)
    game.clear_slot(slot)
    game.clear_orders_naming({slot})
    game.ship(slot).update(hull=hull, x=x, y=y, engine_type=1, crew=spec["crew"], bays=spec["bays"])
    game.ship_text(slot, "name").write(spec.read()[:20])
    game.ship_text(slot, "friendly_code").write(b"%03d" % slot)
    set_owner(game, slot, owner)
    return slot


def check_ships(host: Host, tally: Tally) -> None:
    host.set_up(ADDON_ONLY, hook="ships.rhai")
    with host.edit() as game:
        # A towed ship and the last ship have died in combat. All but their owners is still in the files.
        towed = next(ship["tow"] for ship in map(game.ship, game.ships()) if ship["mission"] == 7)
        game.ship(towed)["owner"] = game.ship(999)["owner"] = 0
    run = Run(host, tally)
    game = run.wanted
    plain = create_ship(game, owner=3, hull=15, x=1500, y=1600)
    armed = create_ship(game, owner=2, hull=22, x=2999, y=1000)
    game.ship(armed).update(engine_type=7, beam_type=4, beams=2, torpedo_type=6, launchers=1)
    game.ship(armed).update(fuel=30, supplies=5, money=77)
    game.ship_text(armed, "name").write(padded("Bär", 20, "cp437"))
    game.ship_text(armed, "friendly_code").write(b"abc")
    game.list_ship(armed)
    game.experience(armed)["value"] = 70000
    # In code page 437, the division sign is above the highest byte that a message can hold.
    run.message(3, "New", ("ship", plain), ["Höhe ? 2"])

    require(game.remote_control(16)["controller"], "ship 16 is not under remote control")
    set_owner(game, 16, 4)
    set_owner(game, 62, 2)
    game.experience(210)["value"] += 1000
    gained = game.blocks()[NEW_EXPERIENCE].number(0, "I")
    require(gained["value"], "ship 1 has gained no experience")
    game.experience(1)["value"] = gained["value"] = 0
    run.verify()


WORMHOLES = [
    "# Three wormholes",
    "1100  1200   2100 2200  9000 5",
    "1300 1400 2300 2400 -800 20 1310 1410 2310 2410",
    "; The next one goes.",
    "1500 1600 2500 2600 700 0",
]


def fill_space(game: Game) -> None:
    """Fills the first 500 minefield slots and the last one, and adds wormholes and another add-on's Ufos."""
    config = re.sub(rb"(CPNumMinefields\s*=\s*)500", rb"\g<1>10000", game.content("pconfig.src"))
    game.files["pconfig.src"] = bytearray(config)
    for field in [*range(1, 501), 10000]:
        game.minefield(field).update(x=1000 + field % 1000, y=2000, owner=1 + field % 6, units=50)
    game.files["wormhole.txt"] = bytearray("".join(f"{line}\n" for line in WORMHOLES), "ascii")
    game.files["ufo.hst"] = bytearray(78 * 100)
    for ufo in map(game.ufo, (1, 3, 4)):
        ufo.update(colour=2, x=2000, y=2100, heading=-1, planet_range=50, ship_range=60, radius=7, type_code=99)
        ufo.part(2, 60).write(padded("Foreign", 60))


def change_wormholes(run: Run) -> None:
    """A number can be spelled in several ways, so the lines that QVS wrote are compared by their values."""
    lines = run.found.content("wormhole.txt").decode("ascii").splitlines()
    require_equal(len(lines), 5, "the number of lines in wormhole.txt")
    require_equal([lines[index] for index in (0, 1, 3)], [WORMHOLES[index] for index in (0, 1, 3)], "the kept lines")
    changed, created = ([float(word) for word in lines[index].split()] for index in (2, 4))
    require_equal(changed, [1300, 1400, 2300, 2400, -800, 12.5, 1310, 1410, 2310, 2410], "the changed wormhole")
    require_equal(created[:6], [1111, 1222, 2333, 2444, -5000, 0], "the new wormhole")
    require(created[6:] in ([], created[:4]), f"the new wormhole drifts: {created}")
    run.wanted.files["wormhole.txt"] = run.found.files["wormhole.txt"]


def change_space(game: Game) -> None:
    game.minefield(501).update(x=1200, y=1300, owner=7, units=22500, web=1)
    game.minefield(10000)["units"] -= 1
    # A storm grows only while its voltage is odd.
    game.storm(5).update(x=2498, voltage=16, growing=0)
    game.storm(17).update(radius=500, heading=90)
    game.storm(15).update(voltage=0, growing=0)
    ufo = game.ufo(2)
    ufo.update(colour=4, x=1400, y=1500, speed=3, heading=270, planet_range=100, ship_range=200, radius=9)
    ufo["type_code"] = QVS_CODE
    for name, text in {"name": "Köder", "info1": "one", "info2": "two"}.items():
        ufo.part(*UFO_TEXTS[name]).write(padded(text, 20, "latin1"))
    game.ufo(3)["x"] += 1
    game.ufo(4)["colour"] = 0
    ship = create_ship(game, owner=1, hull=15, x=1700, y=1800)
    game.ship_text(ship, "name").write(padded("Größe", 20, "latin1"))


def send_long_file(run: Run, player: int, name: str, content: bytes) -> None:
    """QVS may cut the file anywhere, so the first part's size is taken from what it wrote."""
    head = bytes([len(name)]) + name.encode()
    cut = len(split_util(run.found.content(f"util{player}.ext"))[0]) - 5 - len(head)
    is_text, is_not_first, is_not_last = 1, 2, 4
    run.records[player] += [
        util_record(59, bytes([is_text | is_not_last]) + head + content[:cut]),
        util_record(59, bytes([is_text | is_not_first]) + head + content[cut:]),
    ]


def check_space(host: Host, tally: Tally) -> None:
    host.set_up({**ADDON_ONLY, "sendFiles": True, "charset": "latin1"}, hook="space.rhai", command="echo.rhai")
    host.next_turn()
    with host.edit() as game:
        fill_space(game)
        game.files["auxcmds.txt"] = bytearray(b"2: allies add 4\n")
    run = Run(host, tally, "Auxhost1", "latin1")
    run.wanted.files["auxcmds.txt"] += b"3: allies add 5\n11: remote forbid 307\n"
    run.verify()

    with host.edit() as game:
        del game.files["auxcmds.txt"]
    host.send_commands(["4: space: echo größer"], "latin1")
    run = Run(host, tally, charset="latin1")
    change_space(run.wanted)
    change_wormholes(run)
    run.records[1] += [
        minefield_record(run.wanted, 501, 0, reason=2),
        util_record(46, struct.pack("<4hi3h", 9999, 1, 2, 3, 70000, 0, 140, 1)),
        util_record(1, struct.pack("<3h", 1010, 1020, 421) + padded("Möwe", 20, "latin1")),
        object_record((1234, 1030, 1040, 2, 30, 4, 45), ("Tür".encode("latin1"), b"first", b"second"), 20900),
        score_record("Größe".encode("latin1"), 20823, 3, 200000, [-1, 100000, *[-1] * 8, 0]),
        util_record(49, padded("Kills", 50) + struct.pack("<6h", 20824, 10, 1, 2, 303, 7)),
        util_record(50, padded("Shrines", 50) + struct.pack("<6h", 20825, 9, 1, 5, 3, 6)),
        file_record("notes.txt", "one\r\nzwölf\r\n".encode("latin1")),
    ]
    send_long_file(run, 2, "long.txt", b"".join(b"%d gate\r\n" % line for line in range(10000, 14000)))
    # The players' files travel as they are on disk, but for their line ends.
    for player in PLAYERS:
        for name in (
            f"plyinfo{player:02}.txt",
            f"swppri{player:02}.lst",
            f"vsshps{player:02}.lst",
            f"vslots.{player:02}",
        ):
            content = re.sub(rb"\r?\n", b"\r\n", run.found.content(name))
            run.records[player].append(file_record(name.replace("plyinfo", "plyinf"), content))
    # The letter ó would be stored as a zero byte.
    run.message(1, "Field", ("minefield", 501), ["Bär Möwe Tür Gijon"])
    run.say(4, "größer has 6 letters.")
    run.message(1, "Storm", ("storm", 5), ["a   b"])
    run.message(1, "Ufo", ("ufo", 2), ["Köder"])
    run.message(1, "Base", ("base", 140), ["base"])
    run.message(2, "Table", ("planet", 111), [str(row).ljust(40, ".") for row in range(1, 16)])
    run.verify()


CHECKS = [
    (check_base_mines, "crowded999"),
    (check_stargates, "crowded999"),
    (check_score_race, "crowded999"),
    (check_ships, "crowded999"),
    (check_space, "fresh"),
]


def main() -> int:
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        return 2
    binary, games = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    status = 0
    for check, game in CHECKS:
        tally: Tally = Counter()
        with tempfile.TemporaryDirectory() as scratch:
            try:
                check(Host(binary, games / game, Path(scratch) / game), tally)
            except Mismatch as mismatch:
                print(f"FAILED {check.__name__}: {mismatch}")
                status = 1
            else:
                counts = ", ".join(f"{event} {count}" for event, count in sorted(tally.items()) if count)
                print(f"ok {check.__name__}: {counts}")
    return status


if __name__ == "__main__":
    sys.exit(main())
