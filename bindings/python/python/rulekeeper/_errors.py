"""Why something was not done."""

import sys
import warnings
from types import FrameType
from typing import Any


class Error(Exception):
    """The base of this package's exceptions. After any of them, nothing has been written."""

    def __init__(self, text: str, view: dict[str, Any]) -> None:
        super().__init__(text)
        self._view = view
        #: Every finding, each with `code`, `message`, `file`, `line`, `hints` and more.
        self.diagnostics: list[dict[str, Any]] = view["diagnostics"]
        # A project that does not load has its warnings among the findings too.
        first = min(self.diagnostics, key=lambda finding: finding["severity"] != "error")
        #: These four are those of the first error.
        self.code: str = first["code"]
        self.message: str = first["message"]
        self.file: str | None = first["file"]
        self.line: int | None = first["line"]
        #: The die for which the given `rolls` lack a face.
        self.missing_face: dict[str, Any] | None = view.get("missingFace")

    def __str__(self) -> str:
        # `KeyError` would put it in quotes.
        return str(self.args[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self._view), self.__dict__


class Refusal(Error):
    """The rules said no. This is a normal outcome of play, and `message` is meant for the player."""


class Question(Refusal):
    """A player must decide something first. `World.answer` goes on from here."""

    def __init__(self, text: str, view: dict[str, Any]) -> None:
        super().__init__(text, view)
        question = view["question"]
        self.id: str = question["id"]
        #: The id of the element whose player decides.
        self.element: str = question["element"]
        self.label: str = question["label"]
        self.options: list[Any] = question["options"]
        self.default: Any = question["default"]
        #: By id, what to call the element and those among the options.
        self.names: dict[str, str] = question["names"]
        #: What has been rolled, said and answered so far.
        self.rolls: list[dict[str, Any]] = question["rolls"]
        self.said: list[str] = question["said"]
        self.answers: list[dict[str, Any]] = question["answers"]
        #: The command that has stopped here.
        self.command: dict[str, Any] = {}
        # How many entries the journal had then.
        self._entries = 0


class RuleError(Error):
    """A mistake in a project's files or in a request. `file` and `line` are None where no file is to blame."""


class LimitError(RuleError):
    """A script or a file has run into one of the `Limits`."""


class UnknownField(RuleError, KeyError):
    """An element has no field of this name."""


class RuleWarning(UserWarning):
    """A request was carried out, but part of it had no effect."""


def exception_of(text: str, view: dict[str, Any], is_limit: bool) -> Error:
    """The native module calls this for each error of the library."""
    if "refusal" in view:
        return Question(text, view) if "question" in view else Refusal(text, view)
    error = RuleError(text, view)
    if is_limit:
        return LimitError(text, view)
    # A rule that reads a missing field is broken, and must not pass for a missing key.
    if error.code == "reference.field" and error.file is None:
        return UnknownField(text, view)
    return error


def warn_of(findings: list[dict[str, Any]]) -> None:
    """Issues warnings at the line that has called this package."""
    for finding in findings:
        level = 1
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(f"{finding['code']}: {finding['message']}", RuleWarning, stacklevel=level)
