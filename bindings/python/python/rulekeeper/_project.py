"""A loaded set of rules."""

import os
from collections.abc import Mapping
from typing import Any, Literal, Self, Unpack, cast

from . import _native
from ._recipe import Files, Limits, Options, Recipe, as_address, as_bytes, checked, limits_of
from ._values import Json, named, plain, seed_or_random, threads, whole
from ._views import Exploration, Report


def shipped_sets() -> list[str]:
    """The names that `Project.shipped` takes."""
    # Those rules need their plugin, which the package does not have.
    return [name for name in _native.shipped_sets() if name != "qvs"]


class ProjectBase:
    """All of a `Project` that gives no world."""

    _recipe: Recipe
    _core: _native.Project
    _kept: list[object]
    _language: str | None

    def __init__(self) -> None:
        raise TypeError("use Project.load, Project.shipped or Project.from_sources")

    @classmethod
    def load(cls, folder: str | os.PathLike[str], /, **options: Unpack[Options]) -> Self:
        """Reads the project in a folder, with the layers that its `rulekeeper.json` uses."""
        options = checked(options)
        return cls._of(Recipe(_native.Sources.from_folder(os.fsdecode(folder), limits_of(options)), options))

    @classmethod
    def shipped(cls, name: str, /, **options: Unpack[Options]) -> Self:
        """Loads one of the rule sets that come with the package, such as `srd5`."""
        return cls._of(Recipe(_native.Sources.shipped(name), checked(options)))

    @classmethod
    def from_sources(
        cls, files: Files, /, *, layers: Mapping[str, Files] | None = None, **options: Unpack[Options]
    ) -> Self:
        """Loads files from memory. `layers` has those of each folder that a `rulekeeper.json` uses."""
        by_address = {as_address(address): as_bytes(own) for address, own in (layers or {}).items()}
        return cls._of(Recipe(_native.Sources(as_bytes(files), by_address), checked(options)))

    @classmethod
    def _of(cls, recipe: Recipe) -> Self:
        project = cls.__new__(cls)
        project._recipe, project._language = recipe, None
        project._core, project._kept = recipe.load()
        return project

    def test(self, filter: str = "", *, seed: int = 0, jobs: int | None = None, with_used: bool = False) -> Report:
        """Runs the scenarios whose id or file has `filter` in it. `with_used` adds those of the layers."""
        return Report(self._core.test(filter, whole("seed", seed), threads(jobs), with_used))

    def explore(
        self, filter: str = "", *, seed: int | None = None, runs: int = 64, steps: int = 80, jobs: int | None = None
    ) -> Exploration:
        """Plays at random in the frameworks whose id or file has `filter` in it, to find faults in the rules."""
        seed = seed_or_random(seed)
        found = self._core.explore(filter, seed, threads(jobs), whole("runs", runs), whole("steps", steps))
        if not found["runs"] and not found["warnings"]:
            # Otherwise a misspelt filter would look like sound rules.
            raise ValueError(f"nothing was played with filter={filter!r} and runs={runs}")
        return Exploration(found, seed=seed)

    @property
    def frameworks(self) -> list[str]:
        return self._contents("frameworks")

    @property
    def catalogues(self) -> list[str]:
        return self._contents("catalogues")

    @property
    def templates(self) -> list[str]:
        return self._contents("templates")

    @property
    def layers(self) -> list[str]:
        """The names of the projects beneath it, lowest first."""
        return self._contents("layers")

    @property
    def warnings(self) -> list[Json]:
        """What loading has found."""
        return list(self._ask("warnings"))

    @property
    def limits(self) -> Limits:
        return cast(Limits, _native.complete_limits(limits_of(self._recipe.options)))

    def view(self) -> Json:
        """Its frameworks and templates, and every finding that needs no scenario to be run."""
        return self._request(project={})

    def framework(self, id: str, /) -> Json:
        """What a framework declares: its inputs, pools, lists, actions, levels and frames."""
        return dict(self._ask({"framework": id}))

    def catalogue(self, id: str, /, key: object = None) -> Json:
        """A table's columns and rows, and with a key only the row for that."""
        return self._request(catalogue={"id": id, "key": key})

    def source(self, path: str | os.PathLike[str], /) -> str:
        """The text of one of its files."""
        return str(self._request(source={"path": as_address(path)})["text"])

    def preview(
        self,
        template: str,
        values: Mapping[str, object] | None = None,
        /,
        *,
        context: Literal["general", "incident", "alarm"] | None = None,
    ) -> Json:
        """All that a template's text can say, with the odds of each output and any mistakes."""
        return self._request(text={"text": template, "values": named(values, {}), "context": context})

    @property
    def language(self) -> str | None:
        """None for the rules' own."""
        return self._language

    @property
    def languages(self) -> list[str]:
        """Those that it has translations for."""
        return list(self._ask("languages"))

    def in_language(self, language: str, /) -> Self:
        """The same rules with their views, names and refusals in a language, such as `de`."""
        project = type(self).__new__(type(self))
        vars(project).update(vars(self), _core=self._core.in_language(language), _language=language)
        return project

    def translate(self, text: str, /) -> str:
        """A text that a rule has worked out, in the project's language."""
        return str(self._ask({"translate": text}))

    def phrases(self) -> dict[str, str]:
        """Rulekeeper's own words in the project's language, by their English."""
        return dict(self._ask("phrases"))

    def check_languages(self) -> list[Json]:
        """What is wrong with its translations."""
        return list(self._ask("check_languages"))

    def _ask(self, query: object) -> Any:
        return self._core.ask(query, plain)

    def _request(self, **request: Json) -> Json:
        return dict(self._ask({"request": request}))

    def _contents(self, kind: str) -> list[str]:
        return list(self._ask("contents")[kind])

    def __repr__(self) -> str:
        return f"<Project of {', '.join(self.frameworks) or 'no framework'}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self
