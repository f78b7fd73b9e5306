"""Ten attacks in icepool. For each line with a model's name, it prints the seconds and the fractions."""

import json
import sys
import time
from fractions import Fraction

from icepool import Die  # type: ignore  # It ships no types, and CI does not install it.


def damage() -> Die[int]:
    # The dice are made anew, since icepool remembers what it has worked out for one.
    d20, d8 = Die(range(1, 21)), Die(range(1, 9))
    return d20.highest(2).map(lambda face: 2 @ d8 + 3 if face == 20 else d8 + 3 if face + 5 >= 15 else 0)


def states() -> Die[int]:
    """The rule as Rulekeeper plays it, from one attack to the next."""
    return Die([100]).map(lambda hp, amount: max(0, hp - amount), damage(), repeat=10)


def total() -> Die[int]:
    """A shortcut, which holds only since no attack depends on an earlier one."""
    return (100 - 10 @ damage()).map(lambda hp: max(0, hp))


for line in sys.stdin:
    start = time.perf_counter()
    result = {"states": states, "sum": total}[line.strip()]()
    shares = {hp: Fraction(count, result.denominator()) for hp, count in result.items()}
    seconds = time.perf_counter() - start
    fractions = {hp: f"{share.numerator}/{share.denominator}" for hp, share in shares.items()}
    print(json.dumps([seconds, fractions]), flush=True)
