"""Templates without a project."""

from collections.abc import Mapping

from . import _native
from ._values import named, plain, seed_or_random


def render(template: str, values: Mapping[str, object] | None = None, /, *, seed: int | None = None) -> str:
    """One of the texts that a template can give."""
    return _native.render(template, named(values, {}), seed_or_random(seed), plain)
