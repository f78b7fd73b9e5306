"""Game rules written in Rhai: characters, fights, dice and their exact odds.

A `Project` is a loaded set of rules. A `World` holds the elements that live by them, and each `Element` has fields and
actions.
"""

from ._dice import odds, roll
from ._errors import Error, LimitError, Question, Refusal, RuleError, RuleWarning, UnknownField
from ._handles import Element, Project, World
from ._odds import ActionOdds, Distribution
from ._project import shipped_sets
from ._recipe import Limits
from ._text import render
from ._values import Given
from ._views import Entry, Explanation, Exploration, Receipt, Report, Roll

__all__ = [
    "ActionOdds",
    "Distribution",
    "Element",
    "Entry",
    "Error",
    "Explanation",
    "Exploration",
    "Given",
    "LimitError",
    "Limits",
    "Project",
    "Question",
    "Receipt",
    "Refusal",
    "Report",
    "Roll",
    "RuleError",
    "RuleWarning",
    "UnknownField",
    "World",
    "odds",
    "render",
    "roll",
    "shipped_sets",
]

# A traceback then shows the name to catch.
for _raised in (Error, LimitError, Question, Refusal, RuleError, RuleWarning, UnknownField):
    _raised.__module__ = __name__
