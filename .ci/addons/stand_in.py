"""Stands in for PHost: it calls QVS, and does to the files what PHost does between stages and turns."""

import json
import shutil
import struct
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from phost_files import PLANETS, PLAYERS, QUEUE, Game, padded, require, util_record

STAMP = "%m-%d-%Y%H:%M:%S"


class Host:
    """Hosts a copy of a game in `folder`."""

    def __init__(self, binary: Path, original: Path, folder: Path) -> None:
        self.binary = binary
        self.folder = folder
        folder.mkdir()
        for path in original.iterdir():
            shutil.copyfile(path, folder / path.name)

    def set_up(self, settings: Mapping[str, object], hook: str | None = None, command: str | None = None) -> None:
        """Writes qvs.json, and installs a hook and a command from the folder `scripts`."""
        (self.folder / "qvs.json").write_text(json.dumps(settings))
        for kind, script in (("hooks", hook), ("commands", command)):
            if script:
                target = self.folder / "qvs/rules/qvs" / kind
                target.mkdir(parents=True)
                shutil.copyfile(Path(__file__).parent / "scripts" / script, target / script)

    def read(self) -> Game:
        return Game(self.folder)

    @contextmanager
    def edit(self) -> Iterator[Game]:
        """Lends out the game, and then saves it."""
        game = self.read()
        names = set(game.files)
        yield game
        for name in names - game.files.keys():
            (self.folder / name).unlink()
        for name, data in game.files.items():
            (self.folder / name).write_bytes(data)

    def call_qvs(self, stage: str | None) -> None:
        arguments = ["qvs", "run", str(self.folder), str(self.folder), *(["--stage", stage] if stage else [])]
        result = subprocess.run([self.binary, *arguments], capture_output=True, text=True, timeout=120, check=False)
        require(result.returncode == 0, f"QVS ended with {result.returncode}:\n{result.stdout}{result.stderr}")

    def send_commands(self, lines: list[str], charset: str = "cp437") -> None:
        """Writes the players' commands below the previous turn's number and stamp."""
        with self.edit() as game:
            first = f"{game.turn() - 1} {game.content('lastturn.hst')[:18].decode()}"
            game.files["xterncmd.ext"] = bytearray("".join(f"{line}\n" for line in [first, *lines]), charset)

    def next_turn(self) -> None:
        """Delivers the results, and starts the next turn three days later."""
        with self.edit() as game:
            stamp, turn = game.content("nextturn.hst")[:18], game.turn()
            later = datetime.strptime(stamp.decode(), STAMP).replace(tzinfo=UTC) + timedelta(days=3)
            game.file("lastturn.hst").write(stamp)
            game.file("auxdata.hst").part(2, 20).write(stamp + struct.pack("<h", turn))
            game.file("nextturn.hst").write(later.strftime(STAMP).encode() + struct.pack("<h", turn + 1))
            game.file("bdata.hst").number(78002, "h")["value"] = turn + 1
            for name in ["mess.tmp", "messpnt.tmp", "auxcmds.txt", *(f"util{player}.ext" for player in PLAYERS)]:
                game.files.pop(name, None)
            game.files["mess.ext"] = bytearray()
            game.files["messpnt.ext"] = bytearray(2)
        self.send_commands([])

    def run_other_addon(self, player: int) -> None:
        """Appends a message and a util record, which QVS must then keep."""
        with self.edit() as game:
            text = bytes(byte + 13 for byte in b"(-a0077)<<< Other >>>\rKeep me.\r")
            pointer = struct.pack("<hIh", player, len(game.files["mess.ext"]) + 1, len(text))
            game.files["mess.ext"] += text
            game.files["messpnt.ext"] += pointer
            game.file("messpnt.ext").number(0, "h")["value"] += 1
            game.files.setdefault(f"util{player}.ext", bytearray()).extend(util_record(0x7000, b"odd"))

    def build_ships(self) -> None:
        """Fills the free slots from the queue, and queues each base's order anew, as if its player had repeated it."""
        with self.edit() as game:
            for slot, build in zip(game.free_slots(), game.queue()):
                hull = build["hull"]
                if not build["clone"]:
                    hull = game.file("truehull.dat").number(40 * (build["owner"] - 1) + 2 * (hull - 1), "h")["value"]
                x, y = game.position(build["base"])
                game.ship(slot).update(owner=build["owner"], hull=hull, x=x, y=y, engine_type=build["engine_type"])
                game.ship(slot)["crew"] = game.hull(hull)["crew"]
                game.ship_text(slot, "friendly_code").write(b"new")
                game.ship_text(slot, "name").write(padded(f"Built in {game.turn()}", 20))
                game.list_ship(slot)
            waiting = [base for base in map(game.base, PLANETS) if base["owner"] and base["order_hull"]]
            entries = [
                struct.pack("<h12shhII", base["id"], base.part(142, 12).read(), 0, base["owner"], 499 - place, 0)
                for place, base in enumerate(waiting)
            ]
            game.blocks()[QUEUE].write(b"".join(entries))
