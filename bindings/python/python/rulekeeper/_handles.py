"""The three classes that lead to each other. All else that they do is in their bases."""

import functools
import os
import pickle
import threading
from pathlib import Path
from typing import Any, Self

from . import _native
from ._element import ElementBase
from ._errors import UnknownField
from ._project import ProjectBase
from ._recipe import Files, Options, contents_of
from ._values import Json, named, seed_or_random
from ._world import WorldBase


class Element(ElementBase):
    """A character, a row, a preset: only an address, whose fields its world holds. It is equal to its id."""

    __slots__ = ()
    world: "World"

    # Python would otherwise iterate by asking for the fields 0, 1 and so on.
    __iter__ = None

    def __getitem__(self, field: str) -> Any:
        world = self.world
        return world._core.get(self.framework, self.id, field, world._element)

    def __contains__(self, field: str) -> bool:
        try:
            self[field]
        except UnknownField:
            return False
        return True

    def get(self, field: str, default: Any = None, /) -> Any:
        try:
            return self[field]
        except UnknownField:
            return default

    def row(self, id: str, /) -> "Element":
        return self.world._element(*self.world._ask({"row": (self._address, id)}))

    def add_row(self, list: str, /, **columns: object) -> "Element":
        return self.row(self.world._execute({"addRow": list, "parameters": named(None, columns)}, self)["created"])

    def __reduce__(self) -> tuple[Any, ...]:
        return Element, (self.world, self.framework, self.id)


class World(WorldBase):
    """Elements, and the journal of what has happened to them. Threads that share it take turns."""

    _project: "Project"

    def __init__(self) -> None:
        raise TypeError("use Project.new_world or Project.open_world")

    @classmethod
    def _of(cls, project: "Project", native: _native.World) -> Self:
        world = cls.__new__(cls)
        world._project, world._core, world._lock = project, native, threading.RLock()
        return world

    @property
    def project(self) -> "Project":
        return self._project

    def create(self, framework: str, id: str | None = None, /, **inputs: object) -> Element:
        """Adds an element. Without an id it gets its framework's, with a number."""
        if not isinstance(id, str | None):
            raise TypeError(f"the id must be a str, not {type(id).__name__}; inputs are keyword arguments")
        receipt = self._execute({"create": framework, "element": id, "parameters": named(None, inputs)}, None)
        return Element(self, framework, receipt["created"])

    @property
    def elements(self) -> list[Element]:
        """Its living elements, without rows and presets."""
        return [self._element(*address) for address in self._ask("elements")]

    def element(self, id: str, /, framework: str | None = None) -> Element:
        """One of its elements. With a framework, it may also be a preset."""
        return self._element(*self._ask({"element": id} if framework is None else {"find": (framework, id)}))

    @property
    def turn(self) -> Element | None:
        """The element whose turn it is."""
        fight = self.fight
        return self.element(fight["turn"]) if fight and fight["turn"] else None

    def reload(self, project: "Project", /) -> Json:
        """Puts it under other rules, and tells which values differ. If it does not open so, it keeps the old ones."""
        if not isinstance(getattr(project, "_core", None), _native.Project):
            raise TypeError(f"expected a Project, not {type(project).__name__}")
        with self._lock:
            comparison = self._core.reload(project._core)
            self._project = project
        return comparison

    def copy(self) -> Self:
        """A world to try things on, which has the same dice ahead of it."""
        return self._of(self._project, self._core.copy())

    def _element(self, framework: str, id: str) -> Element:
        return Element(self, framework, id)

    def __repr__(self) -> str:
        return f"<World of {', '.join(element.id for element in self.elements) or 'no element'}>"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_world, (self._project, self.save())


class Project(ProjectBase):
    """Frameworks and rules that have been checked. It never changes, and threads can share it."""

    def new_world(self, seed: int | None = None) -> World:
        """An empty world. The same seed and calls give the same results, and without a seed it takes a random one."""
        return World._of(self, _native.World(self._core, seed_or_random(seed)))

    def open_world(self, saved: str | bytes | os.PathLike[str], /) -> World:
        """Opens the text of a saved world, or the file at a `Path`."""
        return World._of(self, _native.World.open(self._core, *_read(saved)))

    def open_and_compare(self, saved: str | bytes | os.PathLike[str], /) -> tuple[World, Json]:
        """The same, and tells which values differ from when it was saved."""
        native, comparison = _native.World.open_and_compare(self._core, *_read(saved))
        return World._of(self, native), comparison

    def __reduce__(self) -> tuple[Any, ...]:
        # The files go along, since another machine does not have the folder.
        parts, options = self._recipe.sources.parts(), self._recipe.options
        if parts is None:
            raise pickle.PicklingError("this project uses one folder by two paths; write the same one everywhere")
        if options["functions"] or options["on_print"] is not None:
            return _restore, (parts, options, self._language)
        return _restore_once, (pickle.dumps((parts, options, self._language)),)


def _restore_world(project: Project, saved: str) -> World:
    return project.open_world(saved)


def _restore(parts: tuple[Files, dict[str, Files]], options: Options, language: str | None) -> Project:
    project = Project.from_sources(parts[0], layers=parts[1], **options)
    return project if language is None else project.in_language(language)


@functools.lru_cache(maxsize=4)
def _restore_once(pickled: bytes) -> Project:
    """A worker gets the same project with each task, and loading it takes longer than many tasks do."""
    return _restore(*pickle.loads(pickled))


def _read(saved: str | bytes | os.PathLike[str]) -> tuple[str, bytes]:
    """A saved world's name in messages, and its contents."""
    if isinstance(saved, os.PathLike):
        return str(saved), Path(saved).read_bytes()
    return "the saved world", contents_of(saved, "a saved world")
