"""One element of a world: its fields, its actions and its build."""

from collections.abc import Iterable, Mapping

from ._errors import warn_of
from ._odds import ActionOdds, action_odds
from ._values import Given, Identified, Json, named, one_or_several, threads, whole, with_given
from ._views import Entry, Explanation
from ._world import WorldBase


class ElementBase(Identified):
    """All of an `Element` that gives no other element."""

    __slots__ = ("framework", "id", "world")
    world: WorldBase

    def __init__(self, world: WorldBase, framework: str, id: str) -> None:
        self.world = world
        self.framework = framework
        self.id = id

    @property
    def name(self) -> str:
        """What to call it: a preset's name, else its field `name`, else its id."""
        return str(self.world._ask({"name": self._address}))

    def fields(self) -> Json:
        """All its `values`, `modifiers`, `lists` and `rows`, with ids for elements."""
        return dict(self.world._ask({"fields": self._address}))

    def sheet(self) -> Json:
        """The same for a front end, with names, slots and what each action offers."""
        return dict(self.world.view(self)["sheet"])

    def explain(self, field: str, /) -> Explanation:
        return Explanation(*self.world._ask({"explain": (self._address, field)}))

    def act(self, action: str, given: Given | None = None, /, **arguments: object) -> Entry:
        """Runs an action with its parameters and choices."""
        return self.world._play({"action": action, "parameters": named(None, arguments)}, given, self)

    def odds(
        self,
        action: str,
        arguments: Mapping[str, object] | None = None,
        /,
        *,
        of: str | Iterable[str] = (),
        times: int | None = None,
        until: str | None = None,
        vary: tuple[str, Iterable[object]] | None = None,
        answers: Mapping[str, object] | None = None,
        samples: int | None = None,
        seed: int = 1,
        jobs: int | None = None,
        **more: object,
    ) -> ActionOdds:
        """How likely each result of an action is: exactly, or from `samples`. The world stays as it is.

        `of` and `until` name fields such as `target.hp`. `vary` is such a field or an argument, and the values to try.
        """
        query: Json = {"element": self, "action": action, "parameters": named(arguments, more)}
        query.update(of=one_or_several(of), times=times, until=until, answers=answers or {}, samples=samples)
        if vary is not None:
            if not isinstance(vary, tuple | list) or len(vary) != 2:
                raise TypeError('`vary` is a key and its values, as in ("target.ac", range(10, 21))')
            query["vary"] = {"key": vary[0], "values": list(vary[1])}
        view, warnings = self.world._core.odds(query, whole("seed", seed), threads(jobs), self.world._plain)
        warn_of(warnings)
        return action_odds(view)

    def edit(self, /, **inputs: object) -> Entry | None:
        """Changes its inputs, or a row's columns. It gives None if a row stays as it was."""
        return self.world._change({"edit": named(None, inputs)}, self)

    def check(self, /, **inputs: object) -> Json:
        """The problems and the points that such an edit would have."""
        return self.world._request(check={"element": self, "inputs": named(None, inputs)})

    def damage(self, amount: int, given: Given | None = None, /) -> Entry:
        """Runs the action that has the combat role `damage`."""
        return self.world._play({"damage": amount}, given, self)

    def heal(self, amount: int, given: Given | None = None, /) -> Entry:
        return self.world._play({"heal": amount}, given, self)

    def pin(self, /, **values: object) -> Entry | None:
        """Puts values in place of derived fields."""
        return self.world._change({"pin": named(None, values)}, self)

    def unpin(self, *fields: str) -> Entry | None:
        return self.world._change({"unpin": fields}, self)

    def remove_row(self, row: Identified | str, given: Given | None = None, /) -> Entry:
        return self.world._play({"removeRow": row}, given, self)

    def level_up(
        self,
        decisions: Mapping[str, object] | None = None,
        /,
        *,
        picks: Mapping[str, object] | None = None,
        given: Given | None = None,
        **more: object,
    ) -> Entry:
        """Takes a level with these decisions, as in `level_up(class_="fighter", picks={"style": "defense"})`."""
        return self.world._play({"levelUp": named(decisions, more), "picks": picks}, given, self)

    def change_level(
        self,
        level: int,
        decisions: Mapping[str, object] | None = None,
        /,
        *,
        picks: Mapping[str, object] | None = None,
        drop_invalid: bool = False,
        given: Given | None = None,
        **more: object,
    ) -> Entry | None:
        """Decides an earlier level anew. `drop_invalid` gives up the picks that no longer fit."""
        rebuild = {"level": level, "with": named(decisions, more), "dropInvalid": drop_invalid}
        return self.world._change(with_given({"rebuild": rebuild, "picks": picks}, given), self)

    def cut_to(self, level: int, /, *, drop_invalid: bool = False) -> Entry | None:
        """Keeps only so many levels."""
        return self.world._change({"rebuild": {"to": level, "dropInvalid": drop_invalid}}, self)

    def pick(
        self, picks: Mapping[str, object] | None = None, /, *, drop_invalid: bool = False, **more: object
    ) -> Entry | None:
        """Gives slots all their picks, each slot by its path or the end of it. It gives None if they had them."""
        return self.world._change({"picks": named(picks, more), "dropInvalid": drop_invalid}, self)

    def slots(self) -> list[Json]:
        """The choices that its build has opened, each with its `path`, its `picks` and how many it is `lacking`."""
        return list(self.world._ask({"slots": self._address}))

    def options(self, slot: str, /, *, drop_invalid: bool = False) -> Json:
        """The `options` that a slot can take, and those that are `barred`, with the reasons."""
        return dict(self.world._ask({"slot_alternatives": (self._address, slot, drop_invalid)}))

    def level_options(self) -> list[Json]:
        """Each legal set of decisions for the next level."""
        return list(self.world._ask({"level_options": self._address}))

    def level_alternatives(self, level: int, /, *, drop_invalid: bool = False) -> list[Json]:
        """Each set of `decisions` for a level, with the `reasons` against it."""
        return list(self.world._ask({"level_alternatives": (self._address, level, drop_invalid)}))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ElementBase):
            return self.world is other.world and self._address == other._address
        return self.id == other if isinstance(other, str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        return self.id

    def __repr__(self) -> str:
        return f"<Element {self.framework}/{self.id}>"
