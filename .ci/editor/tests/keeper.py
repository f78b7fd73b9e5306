"""The project that `init` writes: its files, and a character saved in it."""

import json
from pathlib import Path

from command import rulekeeper

FRAMEWORK = "frameworks/keeper/keeper.json"
CHARM = "frameworks/keeper/charm.json"
SCRIPT = "rules/keeper/keeper.rhai"
TRAITS = "rules/keeper/traits.rhai"
SHEET = "layouts/keeper/sheet.json"
CREATION = "scenarios/keeper/creation.json"
CHARMS = "scenarios/keeper/charms.json"
PLAY = "scenarios/keeper/play.json"


def save_ansa(folder: Path) -> None:
    inputs = ["name=Ansa", "might=3", "wit=4", "grace=3", "lore=2", "night_watch=true"]
    rulekeeper(folder, "new", "keeper", *(f"--set={value}" for value in inputs), "--out", "ansa.json")


def shown(folder: Path) -> dict[str, dict[str, object]]:
    """Opens the saved character under the rules that are on disk now."""
    sheet = json.loads(rulekeeper(folder, "show", "ansa.json", "--format", "json"))
    return {part: sheet[part] for part in ("values", "modifiers", "lists")}
