"""The results that callers meet most. Each is the dict of its JSON, and has typed attributes too."""

from typing import Any, Generic, TypeVar, overload

from ._values import Json

_T = TypeVar("_T")


class _Key(Generic[_T]):
    """An attribute that reads the key of its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, view: None, owner: type) -> "_Key[_T]": ...
    @overload
    def __get__(self, view: Json, owner: type) -> _T: ...
    def __get__(self, view: Json | None, owner: type) -> Any:
        return self if view is None else view.get(self._name)


class _Worded(dict[str, Any]):
    """A view that prints as the library words it."""

    def __init__(self, view: Json, text: str) -> None:
        super().__init__(view)
        self._text = text

    def __str__(self) -> str:
        return self._text


class Roll(_Worded):
    """One roll of dice. It prints as `4d6dl1 = 13 (6 4 3, dropped 1)`."""

    notation = _Key[str]()
    total = _Key[int]()
    dice = _Key[list[int]]()

    @property
    def dropped(self) -> list[int]:
        return list(self.get("dropped", ()))

    def __int__(self) -> int:
        return self.total


class Explanation(_Worded):
    """Why a field has its value. It prints as a tree, and each of its `parts` is a dict with the same keys."""

    name = _Key[str]()
    value = _Key[Any]()
    reason = _Key[str]()
    parts = _Key[list[Json]]()


class Entry(dict[str, Any]):
    """One step of a world's journal. It prints as its title and its lines."""

    element = _Key[str]()
    #: None for an edit.
    action = _Key[str | None]()
    writes = _Key[list[Json]]()
    rolls = _Key[list[Json]]()
    said = _Key[list[str]]()
    title = _Key[str]()
    #: Its rolls and writes in words.
    lines = _Key[list[str]]()

    def __str__(self) -> str:
        return "\n  ".join([self.title, *self.lines, *self.said])


class Receipt(dict[str, Any]):
    """What came of a command."""

    #: The id of the element or row that it made.
    created = _Key[str | None]()
    #: None if it added none, as with a creation or a request that changes nothing.
    entry = _Key[Entry | None]()
    undone = _Key[Entry | None]()
    #: What was rolled for a pool.
    rolls = _Key[list[Json]]()
    warnings = _Key[list[Json]]()


class Report(dict[str, Any]):
    """How a project's scenarios went."""

    #: Whether scenarios ran, all of them passed, and every file could be read.
    success = _Key[bool]()
    passed = _Key[int]()
    failed = _Key[int]()
    scenarios = _Key[list[Json]]()
    diagnostics = _Key[list[Json]]()

    def __bool__(self) -> bool:
        # As a plain dict, `assert project.test()` could never fail.
        return self.success


class Exploration(dict[str, Any]):
    """What random play has found."""

    seed = _Key[int]()
    runs = _Key[int]()
    steps = _Key[int]()
    #: Each fault, with its `name`, its `failure` and the smallest `scenario` that shows it.
    finds = _Key[list[Json]]()
    #: The actions that were never carried out.
    unreached = _Key[list[str]]()
    warnings = _Key[list[Json]]()
