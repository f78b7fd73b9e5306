"""From what a caller passes to the plain data that the library takes."""

import keyword
import numbers
import operator
import secrets
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

#: One of the library's views, with the keys of its JSON.
Json: TypeAlias = dict[str, Any]

_KEYWORDS = {f"{word}_": word for word in keyword.kwlist}


@dataclass(frozen=True, kw_only=True)
class Given:
    """What the table brings to a request in which rules run."""

    #: The faces of real dice, in the order in which the rules roll them.
    rolls: Sequence[int] | None = None
    #: By question: its answer, or a list with one for each time that it is asked.
    answers: Mapping[str, object] | None = None


class Identified:
    """An element, as far as passing it goes: it stands for its id."""

    __slots__ = ()
    framework: str
    id: str
    world: object

    @property
    def _address(self) -> tuple[str, str]:
        return self.framework, self.id


def plain(value: object) -> object:
    """One step from a type that JSON lacks towards one that it has."""
    match value:
        case Identified():
            return value.id
        case Mapping():
            return dict(value)
        case bytes() | bytearray() | memoryview():
            pass
        case AbstractSet():
            # A set's own order differs from run to run, and the same calls must give the same world.
            return sorted(value, key=repr)
        case Sequence():
            return list(value)
        case numbers.Integral():
            return int(value)
        case numbers.Real() | Decimal():
            return float(value)
        case _ if hasattr(value, "tolist"):
            # NumPy's arrays and booleans.
            return value.tolist()
    raise TypeError(f"rules cannot take a value of the type {type(value).__name__}")


def named(mapping: Mapping[str, object] | None, keywords: dict[str, object]) -> dict[str, object]:
    """Joins a mapping and keyword arguments, among which `class_` stands for `class`."""
    if mapping is not None and not isinstance(mapping, Mapping):
        raise TypeError(f"expected a mapping of names to values, not {type(mapping).__name__}")
    values = dict(mapping) if mapping else {}
    for written, value in keywords.items():
        name = _KEYWORDS.get(written, written)
        if name in values:
            raise TypeError(f"`{name}` is given twice")
        values[name] = value
    return values


def with_given(command: Json, given: Given | None) -> Json:
    if given is None:
        return command
    if not isinstance(given, Given):
        raise TypeError(f"expected a Given or keyword arguments, not {type(given).__name__}")
    return {**command, "rolls": given.rolls, "answers": given.answers or {}}


def whole(name: str, value: int, least: int = 0) -> int:
    """Checks an argument that the library takes as 64 bits without a sign."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"`{name}` must be an int, not {type(value).__name__}")
    if not least <= operator.index(value) < 2**64:
        raise ValueError(f"`{name}` must be from {least} to 2**64 - 1")
    return operator.index(value)


def seed_or_random(seed: int | None) -> int:
    # Any reader of JSON keeps 53 bits exact.
    return secrets.randbits(53) if seed is None else whole("seed", seed)


def threads(jobs: int | None) -> int | None:
    return None if jobs is None else whole("jobs", jobs, 1)


def one_or_several(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
