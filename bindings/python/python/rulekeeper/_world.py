"""Elements under one project's rules, and all that concerns them together."""

import json
import os
import threading
from collections.abc import Mapping, Sequence
from typing import Any, cast

from . import _native
from ._errors import Question, warn_of
from ._recipe import as_address
from ._values import Given, Identified, Json, named, plain, seed_or_random, whole, with_given
from ._views import Entry, Receipt


class WorldBase:
    """All of a `World` that gives neither an element nor a project."""

    _core: _native.World
    #: For work that takes more than one call of the library.
    _lock: threading.RLock

    def execute(self, command: Mapping[str, object], /) -> Receipt:
        """Carries out any command, whole or not at all. It has the keys of a scenario's step."""
        if isinstance(command, Mapping) and command.get("element", "") is None:
            raise TypeError("`element` is None; leave it out to mean the world's first")
        return self._execute(command, None)

    def roll_pool(self, framework: str, pool: str, /) -> list[Json]:
        """Rolls a pool for the next `create`."""
        return self.execute({"rollPool": {"framework": framework, "pool": pool}}).rolls

    def check(self, framework: str, /, **inputs: object) -> Json:
        """The problems and the points of a form for a new element, which need not be complete."""
        return self._request(check={"framework": framework, "inputs": named(None, inputs)})

    def remove(self, element: Identified | str, given: Given | None = None, /) -> Entry:
        """Takes an element out of the world."""
        return self._play({"remove": element}, given)

    def answer(self, question: Question, answer: object, /, *, rolls: Sequence[int] | None = None) -> Entry:
        """Repeats the command that has asked, with the same dice. It may raise a further question.

        With real dice, `rolls` has all the command's faces anew, since the answer may call for more or fewer.
        """
        if not isinstance(question, Question):
            raise TypeError(f"expected the Question that was raised, not {type(question).__name__}")
        earlier: dict[str, list[object]] = {}
        for given in question.answers:
            earlier.setdefault(given["id"], []).append(given["value"])
        earlier.setdefault(question.id, []).append(answer)
        command = {**question.command, "answers": {**question.command.get("answers", {}), **earlier}}
        with self._lock:
            # A second click on the same button would otherwise play the command a second time.
            if question._entries != self._entries():
                raise ValueError(f"the world has gone on since `{question.id}` was asked")
            return self._play(command if rolls is None else {**command, "rolls": rolls})

    def start_combat(self, given: Given | None = None, /) -> Entry:
        return self._play({"startCombat": True}, given)

    def next_turn(self, given: Given | None = None, /) -> Entry:
        return self._play({"nextTurn": True}, given)

    def end_combat(self, given: Given | None = None, /) -> Entry:
        return self._play({"endCombat": True}, given)

    def join_combat(self, element: Identified | str, given: Given | None = None, /) -> Entry:
        return self._play({"joinCombat": element}, given)

    def leave_combat(self, element: Identified | str, given: Given | None = None, /) -> Entry:
        return self._play({"leaveCombat": element}, given)

    def pass_time(self, amount: int, given: Given | None = None, /) -> Entry:
        """Moves the clock on, in the game's own unit."""
        return self._play({"passTime": amount}, given)

    @property
    def fight(self) -> Json | None:
        """The `round`, whose `turn` it is and the `order`, or None outside a fight."""
        return cast(Json | None, self._ask("fight"))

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

    def view(self, element: Identified | str | None = None, /) -> Json:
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
        element: Identified | None = None,
        seed: int | None = None,
    ) -> str:
        """One text of one of the project's templates. What `values` lacks comes from the element's fields."""
        if not isinstance(element, Identified | None):
            raise TypeError(f"`element` must be an Element, not {type(element).__name__}")
        address = None if element is None else (element.framework, element)
        return str(self._ask({"render": (as_address(path), address, named(values, {}))}, seed_or_random(seed)))

    def save(self) -> str:
        """The text that `Project.open_world` and the command read, as the command writes it."""
        return str(self._request(save={})["text"])

    def to_scenario(self, id: str, /) -> str:
        """The text of a scenario that plays the journal again, and expects the same results."""
        return str(self._request(scenario={"id": id})["text"])

    def _execute(self, command: Mapping[str, object], on: Identified | None) -> Receipt:
        try:
            receipt = Receipt(self._core.execute(command, None if on is None else on._address, self._plain))
        except Question as question:
            # One that has a command comes from another world, through a function that a script has called.
            if not question.command:
                whole_command = command if on is None else {**command, "element": on}
                # Plain data can wait for a player in a database, or go to another process.
                question.command = json.loads(json.dumps(whole_command, default=self._plain))
                question._entries = self._entries()
            raise
        for key in ("entry", "undone"):
            if receipt[key] is not None:
                receipt[key] = Entry(receipt[key])
        return receipt

    def _play(self, command: Json, given: Given | None = None, on: Identified | None = None) -> Entry:
        """For a command that always leaves an entry. Its first key is what it asks for."""
        request, argument = next(iter(command.items()), ("", ""))
        if argument is None:
            raise TypeError(f"`{request}` cannot be None")
        return cast(Entry, self._change(with_given(command, given), on))

    def _change(self, command: Json, on: Identified | None) -> Entry | None:
        receipt = self._execute(command, on)
        warn_of(receipt["warnings"])
        return receipt.entry

    def _entries(self) -> int:
        return max((int(entry["number"]) for entry in self.journal(last=1)), default=0)

    def _ask(self, query: object, seed: int = 0) -> Any:
        return self._core.ask(query, seed, self._plain)

    def _request(self, **request: Json) -> Json:
        return dict(self._ask({"request": request}))

    def _plain(self, value: object) -> object:
        if isinstance(value, Identified) and value.world is not self:
            raise ValueError(f"`{value.id}` is an element of another world; pass its id to mean this world's")
        return plain(value)
