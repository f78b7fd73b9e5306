"""Plays add-ons on the test games, and compares the bytes that QVS writes with those that the rules call for.

Usage: checks.py RULEKEEPER_BINARY GAMES_DIR
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from example_addons import check_base_mines, check_score_race, check_stargates
from expectations import Tally
from phost_files import (
    Mismatch,
)
from primitives import check_ships, check_space
from stand_in import Host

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
