"""The primitives that the example add-ons do not use."""

import re
import struct

from expectations import (
    ADDON_ONLY,
    QVS_CODE,
    Run,
    Tally,
    file_record,
    minefield_record,
    object_record,
    require_equal,
    score_record,
)
from phost_files import (
    FORBIDDEN,
    NEW_EXPERIENCE,
    PLAYERS,
    UFO_TEXTS,
    Game,
    padded,
    require,
    split_util,
    util_record,
)
from stand_in import Host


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
