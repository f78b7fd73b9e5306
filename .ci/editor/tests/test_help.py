"""Hovers and signatures."""

from editor import Editor
from keeper import SCRIPT
from lsprotocol import types


async def test_an_input_shows_its_label_and_range(editor: Editor) -> None:
    hover = await editor.hover(SCRIPT, "self.max‸_hp")
    assert "Max HP" in hover and "30" in hover and "input" in hover.lower()


async def test_a_derived_field_shows_its_comment(editor: Editor) -> None:
    editor.replace(SCRIPT, "fn load(", "/// What the charms weigh.\nfn load(")
    assert "What the charms weigh." in await editor.hover(SCRIPT, "self.lo‸ad")


async def test_a_primitive_shows_its_parameters_and_meaning(editor: Editor) -> None:
    hover = await editor.hover(SCRIPT, "list.rem‸ove")
    assert "list.remove(e, key, entry)" in hover and "Takes one such entry out" in hover


async def test_dice_show_their_range_and_mean(editor: Editor) -> None:
    editor.replace(SCRIPT, '"1d6"', '"3d6"')
    hover = await editor.hover(SCRIPT, '"3‸d6"')
    assert "18" in hover and "10.5" in hover


async def test_a_template_shows_outputs(editor: Editor) -> None:
    editor.write("rules/keeper/hail.text", "(Ahoy|Hello) there!\n")
    editor.append(SCRIPT, 'fn hail(self) { text.render("rules/keeper/hail.text") }\n')
    hover = await editor.hover(SCRIPT, "keeper/ha‸il.text")
    assert "Ahoy there!" in hover or "Hello there!" in hover


async def test_a_signature_follows_the_commas_of_its_own_call(editor: Editor) -> None:
    editor.append(SCRIPT, 'fn a(self) { clamp(max(1, "a,b".len()), ')
    params = types.SignatureHelpParams(*editor.at(SCRIPT, ".len()), ‸"))
    answer = await editor.client.text_document_signature_help_async(params)
    assert answer
    signature = answer.signatures[answer.active_signature or 0]
    assert signature.label.startswith("clamp(value, min, max)")
    assert (signature.active_parameter or answer.active_parameter) == 1
