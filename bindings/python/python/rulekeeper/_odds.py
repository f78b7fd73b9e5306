"""Odds as fractions."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from ._values import Json

_Chance = TypeVar("_Chance", bound=Fraction | float)

_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?")


class Distribution(dict[Any, _Chance]):
    """How likely each outcome is. One that cannot happen is no key, and reads as 0."""

    def __init__(
        self,
        chances: Iterable[tuple[Any, _Chance]] = (),
        mean: float | None = None,
        intervals: dict[Any, tuple[float, float]] | None = None,
        mean_interval: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(chances)
        #: None unless all outcomes are numbers.
        self.mean = mean
        #: For an estimate: the 95% interval of each chance, and of the mean.
        self.intervals = intervals or {}
        self.mean_interval = mean_interval

    def __missing__(self, outcome: object) -> Fraction:
        if isinstance(outcome, str) and self.mean is not None:
            raise TypeError(f"the outcomes are numbers, and {outcome!r} is a str")
        return Fraction(0)


@dataclass(frozen=True, kw_only=True)
class ActionOdds:
    """How likely each result of an action is. Exact chances are `Fraction`s, and estimates are floats."""

    exact: bool
    #: The number of plays behind an estimate.
    samples: int | None
    #: By field, as in `target.hp`.
    of: dict[str, Distribution[Fraction | float]]
    #: By code: how likely the action is to be refused so, and the message of one such refusal.
    refusals: Distribution[Fraction | float]
    reasons: dict[str, str]
    #: By a number of times, or `never`. It is empty without `until`.
    until: Distribution[Fraction | float]
    #: By each value of `vary`, where a list becomes a tuple. The others are then empty.
    varied: dict[Any, "ActionOdds"]


def integer(digits: str) -> int:
    # `int` refuses a text of more than 4,300 digits, which exact odds can have.
    return int(Decimal(digits))


def action_odds(view: Json) -> ActionOdds:
    return ActionOdds(
        exact=view["exact"],
        samples=view.get("samples"),
        of={field: _distribution(**odds) for field, odds in view["of"].items()},
        refusals=_distribution(view["refusals"], intervals=view.get("refusalIntervals")),
        reasons=view.get("reasons", {}),
        until=_distribution(view.get("until", {}), intervals=view.get("untilIntervals")),
        varied={_hashable(odds["value"]): action_odds(odds) for odds in view.get("varied", ())},
    )


def _distribution(
    odds: Json, mean: float | None = None, intervals: Json | None = None, **more: Any
) -> Distribution[Fraction | float]:
    outcomes = {text: json.loads(text) if _LITERAL.fullmatch(text) else text for text in odds}
    if len(set(outcomes.values())) < len(outcomes):
        # To a dict, `True` is 1, so a field that can be either keeps its outcomes as texts.
        outcomes = {text: text for text in odds}
    around_mean = more.get("meanInterval")
    return Distribution(
        ((outcomes[text], _chance(chance)) for text, chance in odds.items()),
        mean,
        {outcomes[text]: (low, high) for text, (low, high) in (intervals or {}).items()},
        (around_mean[0], around_mean[1]) if around_mean else None,
    )


def _chance(chance: str | float) -> Fraction | float:
    if isinstance(chance, str):
        numerator, denominator = chance.split("/")
        return Fraction(integer(numerator), integer(denominator))
    return chance


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        value = list(value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
