"""Dice without a world."""

from fractions import Fraction

from . import _native
from ._odds import Distribution, integer
from ._values import seed_or_random
from ._views import Roll


def roll(dice: str, /, seed: int | None = None) -> Roll:
    """Rolls dice such as `4d6dl1`. The same seed gives the same faces on every machine."""
    return Roll(*_native.roll(dice, seed_or_random(seed)))


def odds(dice: str, /) -> Distribution[Fraction]:
    """The exact chance of each total, lowest first."""
    view = _native.odds(dice)
    outcomes = integer(view["denominator"])
    chances = ((total["total"], Fraction(integer(total["count"]), outcomes)) for total in view["totals"])
    return Distribution(chances, view["mean"])
