"""An add-on knows the game beneath it, whose files are built into the command."""

import pytest
from command import rulekeeper
from editor import Editor
from pygls.exceptions import JsonRpcException

SCRIPT = "rules/house/srd5.rhai"


async def test_fields_of_both_layers_are_offered(addon: Editor) -> None:
    assert {"house_bonus", "dex", "ac"} <= await addon.offers(SCRIPT, "fn poise(self) { self.‸")


async def test_a_misspelt_field_of_the_game_has_a_quick_fix(addon: Editor) -> None:
    addon.append(SCRIPT, "fn poise(self) { self.dexx }\n")
    await addon.quick_fix(SCRIPT, await addon.finding(SCRIPT, "reference.field"))
    assert addon.text(SCRIPT).endswith("{ self.dex }\n")
    await addon.all_clear()


async def test_its_own_input_is_renamed(addon: Editor) -> None:
    inputs = ["name=Ilse", "str=15", "dex=13", "con=14", "int=8", "wis=12", "cha=10", "house_bonus=2"]
    rulekeeper(addon.folder, "new", "srd5", *(f"--set={value}" for value in inputs), "--out", "ilse.json")
    await addon.rename(SCRIPT, "self.house_‸bonus", "house_edge")
    addon.save()
    assert "1 passed, 0 failed" in rulekeeper(addon.folder, "test")
    assert rulekeeper(addon.folder, "explain", "ilse.json", "house_edge").startswith("house_edge = 2")


async def test_a_field_of_the_game_is_not_renamed(addon: Editor) -> None:
    with pytest.raises(JsonRpcException, match="srd5"):
        await addon.rename(SCRIPT, "fn a‸c(", "armour")
