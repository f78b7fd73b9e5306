"""All that a project is loaded from."""

import inspect
import os
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any, TypeAlias, TypedDict

from . import _native
from ._values import plain

#: By path from a project's root: a file's contents. A mapping's key type cannot be a union, hence the `Any`.
Files: TypeAlias = Mapping[Any, str | bytes]

#: A function with `*args` can be called with up to so many.
_MOST_ARGUMENTS = 16


class Limits(TypedDict, total=False):
    """How much a project's files and scripts may ask for. Those that are left out keep their defaults."""

    #: For one action or one read: its operations, its seconds, and the bytes that it adds.
    operations: int
    time: float | None
    memory_bytes: int
    json_bytes: int
    script_bytes: int
    save_bytes: int
    nesting: int
    ledger_depth: int
    call_depth: int
    expression_depth: int
    text_bytes: int
    collection_items: int
    listed_outputs: int


class Options(TypedDict, total=False):
    """The keyword arguments of each way to load a project."""

    limits: Limits
    #: By name: what scripts can call.
    functions: Mapping[str, Callable[..., object]]
    #: Receives what scripts `print`, which otherwise goes nowhere.
    on_print: Callable[[str], object] | None


@dataclass(frozen=True)
class Recipe:
    sources: _native.Sources
    options: Options

    def load(self) -> tuple[_native.Project, list[object]]:
        """Gives the project, and what must be kept alive for as long as it is used."""
        kept: list[object] = []

        def lend(function: Callable[..., object]) -> Any:
            # The garbage collector cannot see into the library, so a circle through it would never be freed.
            kept.append(holder := partial(function))
            return weakref.proxy(holder)

        functions = [
            (name, arity, lend(function))
            for name, function in self.options.get("functions", {}).items()
            for arity in _arities(name, function)
        ]
        on_print = self.options.get("on_print")
        printer = None if on_print is None else lend(on_print)
        return _native.Project(self.sources, limits_of(self.options), functions, printer, plain), kept


def checked(options: Options) -> Options:
    """A copy, so that the caller's later changes do not reach a pickle."""
    for key in options:
        if key not in Options.__annotations__:
            raise TypeError(f"unexpected keyword argument `{key}`")
    return {
        "limits": Limits(**options.get("limits") or {}),
        "functions": dict(options.get("functions") or {}),
        "on_print": options.get("on_print"),
    }


def limits_of(options: Options) -> dict[str, Any]:
    return dict(options.get("limits", {}))


def as_bytes(files: Files) -> dict[str, bytes]:
    if not isinstance(files, Mapping):
        raise TypeError(f"sources are a mapping of paths to contents, not {type(files).__name__}")
    return {as_address(path): contents_of(contents, f"`{path}`") for path, contents in files.items()}


def as_address(path: str | os.PathLike[str]) -> str:
    return path.as_posix() if isinstance(path, PurePath) else os.fspath(path)


def contents_of(contents: str | bytes, name: str) -> bytes:
    if isinstance(contents, str):
        return contents.encode()
    if isinstance(contents, bytes | bytearray | memoryview):
        return bytes(contents)
    raise TypeError(f"{name} must be str or bytes, not {type(contents).__name__}")


def _arities(name: str, function: Callable[..., object]) -> list[int]:
    if not (isinstance(name, str) and name.isidentifier()):
        raise ValueError(f"a script cannot call a function by the name {name!r}")
    if inspect.iscoroutinefunction(function):
        raise TypeError(f"`{name}` is async, and a script cannot await it")
    try:
        signature = inspect.signature(function)
    except ValueError:
        raise TypeError(f"`{name}` does not tell its parameters; wrap it in a function that does") from None
    arities = [
        count for count in range(max(_MOST_ARGUMENTS, len(signature.parameters)) + 1) if _takes(signature, count)
    ]
    if not arities:
        raise TypeError(f"`{name}` needs a keyword argument, which a script cannot pass")
    return arities


def _takes(signature: inspect.Signature, count: int) -> bool:
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True
