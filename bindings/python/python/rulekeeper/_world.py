"""Elements under one project's rules, and all that concerns them together."""

import json
import os
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, cast

from . import _native
from ._element import Element
from ._errors import Question, warn_of
from ._recipe import as_address
from ._values import Given, Json, named, plain, seed_or_random, whole, with_given
from ._views import Entry, Receipt

if TYPE_CHECKING:
    from ._project import Project


class World:
    """Elements, and the journal of what has happened to them. Threads that share it take turns."""

    _project: "Project"
    _core: _native.World
    _reloading: threading.RLock

    def __init__(self) -> None:
        raise TypeError("use Project.new_world or Project.open_world")

    @classmethod
    def _of(cls, project: "Project", native: _native.World) -> Self:
        world = cls.__new__(cls)
        world._project, world._core, world._reloading = project, native, threading.RLock()
        return world

    @property
    def project(self) -> "Project":
        return self._project

    def execute(self, command: Mapping[str, object], /) -> Receipt:
        """Carries out any command, whole or not at all. It has the keys of a scenario's step."""
        return self._execute(command, None)

    def create(self, framework: str, id: str | None = None, /, **inputs: object) -> Element:
        """Adds an element. Without an id it gets its framework's, with a number."""
        receipt = self.execute({"create": framework, "element": id, "parameters": named(None, inputs)})
        return Element(self, framework, receipt["created"])

    def roll_pool(self, framework: str, pool: str, /) -> list[Json]:
        """Rolls a pool for the next `create`."""
        return self.execute({"rollPool": {"framework": framework, "pool": pool}}).rolls

    def check(self, framework: str, /, **inputs: object) -> Json:
        """The problems and the points of a form for a new element, which need not be complete."""
        return self._request(check={"framework": framework, "inputs": named(None, inputs)})

    @property
    def elements(self) -> list[Element]:
        """Its living elements, without rows and presets."""
        return [self._element(*address) for address in self._ask("elements")]

    def element(self, id: str, /, framework: str | None = None) -> Element:
        """One of its elements. With a framework, it may also be a preset."""
        return self._element(*self._ask({"element": id} if framework is None else {"find": (framework, id)}))

    def remove(self, element: Element | str, given: Given | None = None, /) -> Entry:
        """Takes an element out of the world."""
        return self._play({"remove": element}, given)

    def answer(self, question: Question, answer: object, /) -> Entry:
        """Repeats the command that has asked, with the same dice. It may raise a further question."""
        earlier: dict[str, list[object]] = {}
        for given in question.answers:
            earlier.setdefault(given["id"], []).append(given["value"])
        earlier.setdefault(question.id, []).append(answer)
        return self._play({**question.command, "answers": {**question.command.get("answers", {}), **earlier}})

    def start_combat(self, given: Given | None = None, /) -> Entry:
        return self._play({"startCombat": True}, given)

    def next_turn(self, given: Given | None = None, /) -> Entry:
        return self._play({"nextTurn": True}, given)

    def end_combat(self, given: Given | None = None, /) -> Entry:
        return self._play({"endCombat": True}, given)

    def join_combat(self, element: Element | str, given: Given | None = None, /) -> Entry:
        return self._play({"joinCombat": element}, given)

    def leave_combat(self, element: Element | str, given: Given | None = None, /) -> Entry:
        return self._play({"leaveCombat": element}, given)

    def pass_time(self, amount: int, given: Given | None = None, /) -> Entry:
        """Moves the clock on, in the game's own unit."""
        return self._play({"passTime": amount}, given)

    @property
    def fight(self) -> Json | None:
        """The `round`, whose `turn` it is and the `order`, or None outside a fight."""
        return cast(Json | None, self._ask("fight"))

    @property
    def turn(self) -> Element | None:
        """The element whose turn it is."""
        fight = self.fight
        return self.element(fight["turn"]) if fight and fight["turn"] else None

    @property
    def time(self) -> int:
        return int(self._ask("time"))

    def combatants(self) -> list[Json]:
        """The elements that can fight, in order of initiative."""
        return list(self._ask("combatants"))

    def durations(self) -> list[Json]:
        """All that will end by itself."""
        return list(self._ask("durations"))

    def journal(self, last: int | None = None) -> list[Entry]:
        """All entries, or the last so many, oldest first and in the project's language."""
        count = None if last is None else min(whole("last", last), 2**31)
        return [Entry(entry) for entry in self._ask({"journal": count})]

    def undo(self) -> Entry:
        """Takes back the journal's last entry, and gives it."""
        return cast(Entry, self.execute({"undo": True}).undone)

    def take_back(self) -> Receipt:
        """Like `undo`, and it also takes back the adding of an element."""
        return self.execute({"takeBack": True})

    def redo(self) -> Receipt:
        return self.execute({"redo": True})

    def compact(self) -> None:
        """Folds the journal into a starting point, which cannot be undone."""
        self.execute({"compact": True})

    def view(self, element: Element | str | None = None, /) -> Json:
        """All that a page draws: the elements, the sheet of one, the fight and the journal."""
        return self._request(show={"element": element})

    @property
    def warnings(self) -> list[Json]:
        """What opening it had to say, as about a layer that is gone."""
        return list(self._ask("warnings"))

    def check_invariants(self) -> None:
        """Raises if an element breaks one of its framework's invariants."""
        self._ask("invariants")

    def render(
        self,
        path: str | os.PathLike[str],
        values: Mapping[str, object] | None = None,
        /,
        *,
        element: Element | None = None,
        seed: int | None = None,
    ) -> str:
        """One text of one of the project's templates. What `values` lacks comes from the element's fields."""
        if not isinstance(element, Element | None):
            raise TypeError(f"`element` must be an Element, not {type(element).__name__}")
        address = None if element is None else (element.framework, element)
        return str(self._ask({"render": (as_address(path), address, named(values, {}))}, seed_or_random(seed)))

    def save(self) -> str:
        """The text that `Project.open_world` and the command read, as the command writes it."""
        return str(self._request(save={})["text"])

    def to_scenario(self, id: str, /) -> str:
        """The text of a scenario that plays the journal again, and expects the same results."""
        return str(self._request(scenario={"id": id})["text"])

    def reload(self, project: "Project", /) -> Json:
        """Puts it under other rules, and tells which values differ. If it does not open so, it keeps the old ones."""
        if not isinstance(getattr(project, "_core", None), _native.Project):
            raise TypeError(f"expected a Project, not {type(project).__name__}")
        with self._reloading:
            comparison = self._core.reload(project._core)
            self._project = project
        return comparison

    def copy(self) -> Self:
        """A world to try things on, which has the same dice ahead of it."""
        return self._of(self._project, self._core.copy())

    def _execute(self, command: Mapping[str, object], on: Element | None) -> Receipt:
        try:
            receipt = Receipt(self._core.execute(command, None if on is None else on._address, self._plain))
        except Question as question:
            # One that has a command comes from another world, through a function that a script has called.
            if not question.command:
                whole_command = command if on is None else {**command, "element": on}
                # Plain data can wait for a player in a database, or go to another process.
                question.command = json.loads(json.dumps(whole_command, default=self._plain))
            raise
        for key in ("entry", "undone"):
            if receipt[key] is not None:
                receipt[key] = Entry(receipt[key])
        return receipt

    def _play(self, command: Json, given: Given | None = None, on: Element | None = None) -> Entry:
        """For a command that always leaves an entry."""
        return cast(Entry, self._change(with_given(command, given), on))

    def _change(self, command: Json, on: Element | None) -> Entry | None:
        receipt = self._execute(command, on)
        warn_of(receipt["warnings"])
        return receipt.entry

    def _ask(self, query: object, seed: int = 0) -> Any:
        return self._core.ask(query, seed, self._plain)

    def _request(self, **request: Json) -> Json:
        return dict(self._ask({"request": request}))

    def _element(self, framework: str, id: str) -> Element:
        return Element(self, framework, id)

    def _plain(self, value: object) -> object:
        if isinstance(value, Element) and value.world is not self:
            raise ValueError(f"`{value.id}` is an element of another world; pass its id to mean this world's")
        return plain(value)

    def __repr__(self) -> str:
        return f"<World of {', '.join(element.id for element in self.elements) or 'no element'}>"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._project, self.save())


def _restore(project: "Project", saved: str) -> World:
    return project.open_world(saved)
