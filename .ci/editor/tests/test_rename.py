"""A rename leaves the game and its saved worlds as they were, or is refused."""

import json
from contextlib import suppress

import pytest
from command import rulekeeper
from editor import Editor
from keeper import CHARM, FRAMEWORK, SCRIPT, TRAITS, save_ansa, shown
from lsprotocol import types
from pygls.exceptions import JsonRpcException


@pytest.mark.parametrize(
    ("path", "cursor", "old", "new"),
    [
        (FRAMEWORK, '"night_‸watch"', "night_watch", "vigil"),
        (SCRIPT, "self.lo‸re", "lore", "legends"),
        (SCRIPT, "fn si‸ght", "sight", "view"),
        (SCRIPT, "self.o‸il", "oil", "fuel"),
        (SCRIPT, "self.mod_‸guard", "mod_guard", "mod_ward"),
        (SCRIPT, "self.wo‸rn", "worn", "carried"),
        (SCRIPT, "fn bra‸ce", "brace", "steady"),
        (CHARM, '"iron‸-ring"', "iron-ring", "iron-band"),
        (TRAITS, "fn bo‸nus", "bonus", "edge"),
    ],
)
async def test_a_played_character_survives(editor: Editor, path: str, cursor: str, old: str, new: str) -> None:
    save_ansa(editor.folder)
    for action in (["wear", "--choose", "charm=iron-ring"], ["brace"], ["rest"]):
        rulekeeper(editor.folder, "act", "ansa.json", *action)
    before = json.dumps(shown(editor.folder))

    await editor.rename(path, cursor, new)
    editor.save()

    assert cursor.replace("‸", "").replace(old, new) in editor.text(path)
    rulekeeper(editor.folder, "check", "--deny-warnings")
    assert "16 passed, 0 failed" in rulekeeper(editor.folder, "test")
    assert json.dumps(shown(editor.folder)) == before.replace(f'"{old}"', f'"{new}"')


async def test_the_name_to_change_is_marked(editor: Editor) -> None:
    params = types.PrepareRenameParams(*editor.at(FRAMEWORK, '"night_‸watch"'))
    answer = await editor.client.text_document_prepare_rename_async(params)
    span = answer.range if isinstance(answer, types.PrepareRenamePlaceholder) else answer
    assert isinstance(span, types.Range)
    assert editor.covered(FRAMEWORK, span) == "night_watch"


@pytest.mark.parametrize("name", ["guard", "two words"])
async def test_a_name_that_is_taken_or_malformed_is_refused(editor: Editor, name: str) -> None:
    with pytest.raises(JsonRpcException, match=name):
        await editor.rename(SCRIPT, "self.night_‸watch", name)


async def test_a_field_whose_name_is_put_together_is_refused(editor: Editor) -> None:
    editor.append(SCRIPT, 'fn awake(self) { let time = "night"; self[time + "_watch"] }\n')
    with pytest.raises(JsonRpcException, match="keeper.rhai"):
        await editor.rename(SCRIPT, "self.night_‸watch", "vigil")


@pytest.mark.parametrize(
    ("rule", "path", "cursor", "new"),
    [
        ("element.name(self)", FRAMEWORK, '"na‸me": { "label"', "title"),
        ("let lamp = 5; FULL_LAMP + lamp", SCRIPT, "const FULL‸_LAMP", "lamp"),
        ('[1].map("twice")', SCRIPT, "fn tw‸ice", "double"),
        ('text.render("rules/watch.text", self, #{ vigil: "X" })', SCRIPT, "self.night_‸watch", "vigil"),
    ],
)
async def test_a_rename_that_would_change_a_value_is_refused_or_keeps_it(
    editor: Editor, rule: str, path: str, cursor: str, new: str
) -> None:
    """No scenario reads `probe`, so only the server's own care protects it."""
    editor.write("rules/watch.text", "{night_watch}\n")
    editor.write(SCRIPT, editor.text(SCRIPT) + f"fn twice(n) {{ 2 * n }}\nfn probe(self) {{ {rule} }}\n")
    save_ansa(editor.folder)
    before = shown(editor.folder)["values"]["probe"]
    with suppress(JsonRpcException):
        await editor.rename(path, cursor, new)
    editor.save()
    assert shown(editor.folder)["values"]["probe"] == before
