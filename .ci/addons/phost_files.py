"""Reads and patches PHost's files in memory. It shares no code with the product, so that it can check it."""

import math
import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

PLAYERS = range(1, 12)
PLANETS = range(1, 501)

# A layout gives the offset and the `struct` format of each field.
Layout = Mapping[str, tuple[int, str]]


def words(offset: int, names: str) -> Layout:
    """Lays out signed 16-bit fields that follow one another."""
    return {name: (offset + 2 * index, "h") for index, name in enumerate(names.split())}


SHIP: Layout = {
    **words(0, "id owner"),
    **words(7, "warp waypoint_dx waypoint_dy x y engine_type hull beam_type beams bays torpedo_type ammunition"),
    **words(31, "launchers mission enemy tow damage crew clans"),
    **words(65, "fuel tritanium duranium molybdenum supplies"),
    **words(101, "transfer_ship intercept money"),
}
SHIP_TEXTS = {"friendly_code": (4, 3), "name": (45, 20)}
PLANET: Layout = {**words(0, "owner id"), "money": (37, "i")}
BASE: Layout = {
    **words(0, "id owner defense damage engine_tech hull_tech beam_tech torpedo_tech"),
    **words(114, " ".join(f"torpedoes_{kind}" for kind in range(1, 11))),
    **words(136, "shipyard_ship shipyard_action mission order_hull"),
}
HULL = words(40, "tank crew engines mass tech hold bays")
MINEFIELD: Layout = {**words(0, "x y owner"), "units": (6, "I"), "web": (10, "h")}
STORM = words(0, "x y radius voltage heading growing")
UFO: Layout = {"colour": (0, "h"), **words(62, "x y speed heading planet_range ship_range radius type_code")}
UFO_TEXTS = {"name": (2, 20), "info1": (22, 20), "info2": (42, 20)}
BUILD: Layout = {
    **words(0, "base hull engine_type beam_type beams torpedo_type launchers clone owner"),
    "priority": (18, "I"),
}

# These are the types of the blocks in auxdata.hst.
ALLIANCES, SCANS, QUEUE, REMOTE_CONTROL, FUNCTIONS, EXPERIENCE = 2, 3, 4, 6, 7, 9
LEVEL_FUNCTIONS, WIDE_LEVEL_FUNCTIONS, NEW_EXPERIENCE, BLOCKED_FUNCTIONS = 12, 14, 103, 106

# These are bits of an offer of alliance.
PLANET_LEVEL, MINE_LEVEL, OFFERED = 0x02, 0x04, 0x20
# This bit of a ship's first remote control word forbids control.
FORBIDDEN = 0x8000

# A client links a message to a thing by the letter in its header.
LINKS = {"ship": "sw", "planet": "ptyz", "base": "d", "storm": "i", "minefield": "lm", "ufo": "u", "add-on": "a"}


class Mismatch(Exception):
    """The bytes are not what the format or the rules call for."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Mismatch(problem)


def padded(text: str, size: int, charset: str = "ascii") -> bytes:
    return text.encode(charset).ljust(size)


@dataclass
class Record:
    """A stretch of a file. Writing to it changes the file in memory."""

    file: bytearray
    start: int
    size: int
    layout: Layout

    def __getitem__(self, name: str) -> int:
        offset, kind = self.layout[name]
        return int(struct.unpack_from("<" + kind, self.file, self.start + offset)[0])

    def __setitem__(self, name: str, value: int) -> None:
        offset, kind = self.layout[name]
        struct.pack_into("<" + kind, self.file, self.start + offset, value)

    def update(self, **values: int) -> None:
        for name, value in values.items():
            self[name] = value

    def read(self) -> bytes:
        return bytes(self.file[self.start : self.start + self.size])

    def write(self, data: bytes) -> None:
        """Replaces the record, and fills what `data` leaves over with zeros."""
        self.file[self.start : self.start + self.size] = data.ljust(self.size, b"\0")

    def part(self, offset: int, size: int, layout: Layout | None = None) -> "Record":
        require(offset + size <= self.size, f"offset {offset} lies past the end of a record of {self.size} bytes")
        return Record(self.file, self.start + offset, size, layout or {})

    def number(self, offset: int, kind: str) -> "Record":
        """Returns a record with the one field `value`."""
        return self.part(offset, struct.calcsize(kind), {"value": (0, kind)})


@dataclass
class Message:
    receiver: int
    link: tuple[str, int]
    title: str
    lines: list[str]


def parse_message(receiver: int, stored: bytes, charset: str) -> Message:
    """Decodes an add-on's message, and requires that it keeps to the sizes that every client can show."""
    text = bytes((byte - 13) % 256 for byte in stored).decode(charset)
    require(text.endswith("\r") and "\n" not in text and 0 not in stored, f"wrong line ends in {text!r}")
    header, *lines = text[:-1].split("\r")
    require(len(stored) <= 600 and len(lines) < 17, f"too long a message: {text!r}")
    require(all(len(line) <= 40 for line in [header, *lines]), f"too wide a message: {text!r}")
    match = re.fullmatch(r"\(-([a-z])(\d{4})\)<<< (.+) >>>", header)
    if match is None:
        raise Mismatch(f"a wrong header: {header!r}")
    kind = next((name for name, letters in LINKS.items() if match[1] in letters), match[1])
    require(lines[:1] == [""], f"no empty line after the header of {text!r}")
    return Message(receiver, (kind, int(match[2])), match[3], lines[1:])


def util_record(kind: int, data: bytes) -> bytes:
    return struct.pack("<HH", kind, len(data)) + data


def split_util(data: bytes) -> list[bytes]:
    """Splits a utilN.ext into its records, each with its header."""
    records = []
    while data:
        size = 4 + struct.unpack_from("<H", data, 2)[0]
        require(size <= min(len(data), 32768), f"a util record of {size} bytes, with {len(data)} left in the file")
        records.append(data[:size])
        data = data[size:]
    return records


class Game:
    """All files of a game directory, by name."""

    def __init__(self, folder: Path) -> None:
        self.files = {path.name: bytearray(path.read_bytes()) for path in folder.iterdir() if path.is_file()}

    def file(self, name: str) -> Record:
        return Record(self.files[name], 0, len(self.files[name]), {})

    def content(self, name: str) -> bytes:
        """Returns a file's bytes. A missing file counts as empty."""
        return bytes(self.files.get(name, b""))

    def turn(self) -> int:
        return self.file("nextturn.hst").number(18, "h")["value"]

    def player_name(self, player: int) -> str:
        return self.file("race.nm").part(330 + 20 * (player - 1), 20).read().decode("cp437").rstrip()

    def planet(self, planet: int) -> Record:
        return self.file("pdata.hst").part(2 + 85 * (planet - 1), 85, PLANET)

    def planet_name(self, planet: int) -> str:
        return self.file("planet.nm").part(20 * (planet - 1), 20).read().decode("cp437").rstrip()

    def position(self, planet: int) -> tuple[int, int]:
        place = self.file("xyplan.dat").part(6 * (planet - 1), 6, words(0, "x y"))
        return place["x"], place["y"]

    def base(self, planet: int) -> Record:
        return self.file("bdata.hst").part(2 + 156 * (planet - 1), 156, BASE)

    def hull(self, hull: int) -> Record:
        return self.file("hullspec.dat").part(60 * (hull - 1), 60, HULL)

    def ship(self, ship: int) -> Record:
        return self.file("ship.hst").part(2 + 107 * (ship - 1), 107, SHIP)

    def ship_text(self, ship: int, name: str) -> Record:
        return self.ship(ship).part(*SHIP_TEXTS[name])

    def slots(self) -> range:
        return range(1, (len(self.files["ship.hst"]) - 2) // 107 + 1)

    def ships(self) -> list[int]:
        return [slot for slot in self.slots() if self.ship(slot)["owner"]]

    def free_slots(self) -> list[int]:
        return [slot for slot in self.slots() if not self.ship(slot)["owner"]]

    def list_ship(self, slot: int) -> None:
        """Brings the ship's entry in shipxy.hst up to date."""
        ship = self.ship(slot)
        mass = self.hull(ship["hull"])["mass"]
        mass += sum(ship[name] for name in ("fuel", "tritanium", "duranium", "molybdenum", "supplies"))
        mass += ship["clans"] + ship["ammunition"]
        if ship["beam_type"]:
            mass += ship["beams"] * self.file("beamspec.dat").number(36 * (ship["beam_type"] - 1) + 28, "h")["value"]
        if ship["torpedo_type"]:
            launcher = self.file("torpspec.dat").number(38 * (ship["torpedo_type"] - 1) + 30, "h")
            mass += ship["launchers"] * launcher["value"]
        entry = struct.pack("<4h", ship["x"], ship["y"], ship["owner"], mass)
        self.file("shipxy.hst").part(8 * (slot - 1), 8).write(entry)

    def blocks(self) -> dict[int, Record]:
        """Returns the blocks of a PHost 4 auxdata.hst by type."""
        auxdata, offset, blocks = self.file("auxdata.hst"), 38, {}
        while offset < auxdata.size:
            kind, size = struct.unpack_from("<HH", auxdata.file, offset)
            blocks[kind] = auxdata.part(offset + 4, size)
            offset += 4 + size
        return blocks

    def experience(self, ship: int) -> Record:
        return self.blocks()[EXPERIENCE].number(4 * (ship - 1), "I")

    def remote_control(self, ship: int) -> Record:
        """Returns the ship's controller and true owner. The true owner of ship 0 has each player's default."""
        block = self.blocks()[REMOTE_CONTROL]
        half = block.size // 2
        return block.part(2 * ship, half + 2, {"controller": (0, "H"), "true_owner": (half, "H")})

    def clear_slot(self, slot: int) -> None:
        """Zeroes all that any file holds about the ship in a slot."""
        self.ship(slot).write(struct.pack("<h", slot))
        self.file("shipxy.hst").part(8 * (slot - 1), 8).write(b"")
        cloaks = self.file("cloakc.hst")
        for half in (0, cloaks.size // 2):
            cloaks.part(half + 2 * (slot - 1), 2).write(b"")
        self.remote_control(slot).update(controller=0, true_owner=0)
        blocks = self.blocks()
        blocks[SCANS].part(2 * slot, 2).write(b"")
        sizes = {FUNCTIONS: 8, EXPERIENCE: 4, LEVEL_FUNCTIONS: 8, NEW_EXPERIENCE: 4, BLOCKED_FUNCTIONS: 8}
        for kind in sizes.keys() & blocks.keys():
            blocks[kind].part(sizes[kind] * (slot - 1), sizes[kind]).write(b"")
        if WIDE_LEVEL_FUNCTIONS in blocks:
            width = blocks[WIDE_LEVEL_FUNCTIONS].number(0, "H")["value"]
            blocks[WIDE_LEVEL_FUNCTIONS].part(2 + width * (slot - 1), width).write(b"")

    def clear_orders_naming(self, slots: set[int]) -> None:
        """Clears the ships' and the bases' orders that name one of these ships."""
        # Intercepts name a ship, and so do five of PHost's extended missions, which start at 20 in the test games.
        missions_with_target = (8, 26, 27, 28, 39, 40)
        for ship in map(self.ship, self.ships()):
            if ship["mission"] == 7 and ship["tow"] in slots:
                ship.update(mission=0, tow=0)
            if ship["mission"] in missions_with_target and ship["intercept"] in slots:
                ship.update(mission=0, intercept=0)
            if ship["transfer_ship"] in slots:
                ship["transfer_ship"] = 0
        for base in map(self.base, PLANETS):
            if base["shipyard_ship"] in slots:
                base.update(shipyard_ship=0, shipyard_action=0)

    def queue(self) -> list[Record]:
        block = self.blocks()[QUEUE]
        entries = [block.part(26 * index, 26, BUILD) for index in range(500)]
        return entries[: next((index for index, entry in enumerate(entries) if not entry["base"]), 500)]

    def offer(self, giver: int, taker: int) -> Record:
        return self.blocks()[ALLIANCES].number(2 * (13 * giver + taker), "H")

    def grants(self, giver: int, taker: int, level: int) -> bool:
        there, back = self.offer(giver, taker)["value"], self.offer(taker, giver)["value"]
        is_conditional = there & (level << 8)
        return bool(there & back & OFFERED and there & level and (back & level or not is_conditional))

    def minefield(self, field: int) -> Record:
        name, index = ("mines.hst", field - 1) if field <= 500 else ("extmines.hst", field - 501)
        return self.file(name).part(12 * index, 12, MINEFIELD)

    def storm(self, storm: int) -> Record:
        return self.file("grey.hst").part(1000 + 16 * (storm - 1), 16, STORM)

    def ufo(self, ufo: int) -> Record:
        return self.file("ufo.hst").part(78 * (ufo - 1), 78, UFO)

    def messages(self) -> list[tuple[int, bytes]]:
        """Returns the receiver and the stored bytes of each message in mess.ext."""
        pointers, texts = self.content("messpnt.ext") or b"\0\0", self.content("mess.ext")
        count = struct.unpack_from("<h", pointers)[0]
        require(len(pointers) == 2 + 8 * count, f"messpnt.ext has {len(pointers)} bytes for {count} messages")
        messages, end = [], 0
        for receiver, position, length in struct.iter_unpack("<hIh", pointers[2:]):
            require(receiver in PLAYERS and position == end + 1, f"a message for {receiver} starts at {position}")
            messages.append((receiver, texts[end : end + length]))
            end += length
        require(end == len(texts), f"mess.ext has {len(texts)} bytes, and its messages have {end}")
        return messages


def wrapped_distance(a: tuple[int, int], b: tuple[int, int], map_size: int) -> float:
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return math.hypot(min(dx, map_size - dx), min(dy, map_size - dy))
