"""What a run is expected to write, and how that is compared with what it wrote."""

import re
import struct
import textwrap
from collections import Counter, defaultdict
from itertools import zip_longest

from phost_files import (
    PLAYERS,
    Game,
    Message,
    padded,
    parse_message,
    require,
    split_util,
    util_record,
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
