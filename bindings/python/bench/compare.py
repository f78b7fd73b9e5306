"""Times the package beside the same calls from Rust, and its dice beside those of `d20`.

It takes the path of the built example `from-rust`. Times are CPU times, which it reads as Linux gives them.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import d20  # type: ignore[import-untyped]
import rulekeeper

ROUNDS = 21
KEEPER = rulekeeper.Project.shipped("keeper")
SRD5 = rulekeeper.Project.shipped("srd5")


def new_keeper() -> rulekeeper.Element:
    return KEEPER.new_world(seed=1).create("keeper", name="Ansa", might=3, wit=2, grace=5)


def read(times: int) -> int:
    ansa = new_keeper()
    return sum(ansa["guard"] for _ in range(times))


def hurt(times: int) -> int:
    ansa = new_keeper()
    return sum(len(ansa.act("hurt", amount=1).writes) for _ in range(times))


def attack(times: int) -> int:
    world = SRD5.new_world(seed=1)
    goblin, dragon = (world.create("monster", kind=kind) for kind in ("goblin", "ancient-red-dragon"))
    return sum(len(goblin.act("attack", attack="scimitar", target=dragon).writes) for _ in range(times))


def roll(dice: str, times: int) -> int:
    return sum(rulekeeper.roll(dice, seed).total for seed in range(times))


def roll_unseeded(dice: str, times: int) -> int:
    return sum(rulekeeper.roll(dice).total for _ in range(times))


def roll_with_d20(dice: str, times: int) -> int:
    return sum(d20.roll(dice).total for _ in range(times))


def in_python(work: Callable[[int], int], times: int) -> tuple[float, int]:
    """The seconds for one time, and the checksum."""
    start = time.process_time()
    checksum = work(times)
    return (time.process_time() - start) / times, checksum


def in_rust(rust: subprocess.Popen[str], work: str, times: int) -> tuple[float, int]:
    def seconds() -> float:
        # The count is only up to date once the process sleeps.
        time.sleep(0.02)
        return int(Path(f"/proc/{rust.pid}/schedstat").read_text().split()[0]) / 1e9

    assert rust.stdin and rust.stdout
    start = seconds()
    print(work, times, file=rust.stdin, flush=True)
    checksum = int(rust.stdout.readline())
    return (seconds() - start) / times, checksum


def report(title: str, rival: str, rounds: list[tuple[float, float]]) -> None:
    ours, theirs = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
    ratio = statistics.median(own / other for own, other in rounds)
    print(f"{title:22} {ours:8.3f} µs   {rival:4} {theirs:8.3f} µs   ours / theirs {ratio:.2f}")


def beside_rust(rust: subprocess.Popen[str], name: str, work: Callable[[int], int], times: int) -> None:
    rounds = []
    for _ in range(ROUNDS):
        (ours, checksum), (theirs, expected) = in_python(work, times), in_rust(rust, name, times)
        assert checksum == expected, f"{name}: {checksum} in Python, but {expected} in Rust"
        rounds.append((ours, theirs))
    report(name, "Rust", rounds)


def beside_d20(dice: str, times: int) -> None:
    mean = rulekeeper.odds(dice).mean
    assert mean
    rounds = []
    for _ in range(ROUNDS):
        ours, theirs = (in_python(partial(work, dice), times) for work in (roll_unseeded, roll_with_d20))
        assert all(abs(total / times / mean - 1) < 0.1 for _, total in (ours, theirs)), f"{dice} has the wrong mean"
        rounds.append((ours[0], theirs[0]))
    report(dice, "d20", rounds)


def main() -> None:
    with subprocess.Popen([sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:
        beside_rust(rust, "read", read, 200_000)
        beside_rust(rust, "hurt", hurt, 5_000)
        beside_rust(rust, "attack", attack, 1_000)
        beside_rust(rust, "4d6kh3", partial(roll, "4d6kh3"), 20_000)
    for dice in ("1d20+5", "4d6kh3", "8d6"):
        beside_d20(dice, 3_000)


if __name__ == "__main__":
    main()
