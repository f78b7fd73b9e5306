"""What is offered while a line is half typed."""

import pytest
from editor import Editor
from keeper import FRAMEWORK, PLAY, SCRIPT
from lsprotocol import types


@pytest.mark.parametrize(
    ("typed", "wanted", "unwanted"),
    [
        ("fn a(self) { if (self.‸", {"wit", "guard", "oil", "mod_light", "worn"}, "weight"),
        ("fn a(self) { `${self.‸", {"name"}, "weight"),
        ("fn a(self) { for charm in self.worn { charm.‸", {"weight", "slot"}, "wit"),
        ("fn a(self) { self.worn.map(|held| held.‸", {"weight", "slot"}, "wit"),
        ("fn a(self) { list.‸", {"add", "has", "items"}, "roll"),
        ("fn a(self) { traits::‸", {"bonus", "HIGHEST"}, "guard"),
        ('fn a(self) { list.has(self, "‸', {"worn"}, "wit"),
        ('fn a(self) { effect.sources(self, "‸', {"mod_guard", "mod_light"}, "worn"),
        ('fn a(self) { element.find("charm", "‸', {"iron-ring", "oilskin"}, "wit"),
    ],
)
async def test_in_a_script(editor: Editor, typed: str, wanted: set[str], unwanted: str) -> None:
    offered = await editor.offers(SCRIPT, typed)
    assert wanted <= offered
    assert unwanted not in offered


async def test_a_chosen_element_has_its_own_fields(editor: Editor) -> None:
    editor.replace(SCRIPT, "element.delete(args.charm);", "let a = args.charm.")
    offered = await editor.completions(SCRIPT, "let a = args.charm.‸")
    assert "weight" in offered and "wit" not in offered


async def test_in_json(editor: Editor) -> None:
    assert "charm" in await editor.completions(FRAMEWORK, '"of": "‸charm"')
    assert {"hurt", "rest"} <= set(await editor.completions(PLAY, '"action": "‸hurt"'))
    assert "oilskin" in await editor.completions(PLAY, '"charm": "‸anchor-chain"')
    editor.replace(PLAY, '{ "hp": 3 } },', '{ "gu')
    assert "guard" in await editor.completions(PLAY, '{ "gu‸\n')


@pytest.mark.parametrize("typed", ["if true {", "7 /", "#{ a:", "0..", "1.", 'list.has(self, "worn"'])
async def test_ordinary_punctuation_opens_no_list(editor: Editor, typed: str) -> None:
    """An editor would take the next Enter as the choice of the first item."""
    editor.append(SCRIPT, f"fn a(self) {{ {typed}")
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, typed[-1])
    params = types.CompletionParams(*editor.at(SCRIPT, f"fn a(self) {{ {typed}‸"), context=context)
    answer = await editor.client.text_document_completion_async(params)
    assert len(answer.items if isinstance(answer, types.CompletionList) else answer or []) == 0
