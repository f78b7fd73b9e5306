"""Definitions, references and symbols, across JSON, Rhai and templates."""

import pytest
from editor import Editor
from keeper import CHARM, CHARMS, CREATION, FRAMEWORK, PLAY, SCRIPT, SHEET, TRAITS
from lsprotocol import types


@pytest.mark.parametrize(
    ("path", "cursor", "target", "line"),
    [
        (SCRIPT, "self.lo‸ad", SCRIPT, "fn load(self)"),
        (SCRIPT, "self.gr‸ace", FRAMEWORK, '"grace": {'),
        (SCRIPT, "charm.wei‸ght", CHARM, '"weight": {'),
        (SCRIPT, "traits::bo‸nus", TRAITS, "fn bonus(score)"),
        (SCRIPT, '"wo‸rn"', FRAMEWORK, '"worn": {'),
        (FRAMEWORK, '"br‸ace"', SCRIPT, "fn brace(self)"),
        (SHEET, '"si‸ght"', SCRIPT, "fn sight(self)"),
        (CREATION, '"gu‸ard"', SCRIPT, "fn guard(self)"),
        (PLAY, '"anchor‸-chain"', CHARM, '"id": "anchor-chain"'),
    ],
)
async def test_definition(editor: Editor, path: str, cursor: str, target: str, line: str) -> None:
    [(found, text)] = await editor.definitions(path, cursor)
    assert found == target and text.startswith(line)


async def test_a_placeholder_leads_to_its_field(editor: Editor) -> None:
    editor.write("rules/keeper/hail.text", "I see {sight} miles.\n")
    editor.append(SCRIPT, 'fn hail(self) { text.render("rules/keeper/hail.text", self) }\n')
    assert await editor.definitions("rules/keeper/hail.text", "{si‸ght}") == [(SCRIPT, "fn sight(self) {")]


async def test_references(editor: Editor) -> None:
    uses = await editor.references(SCRIPT, "self.night_‸watch", declaration=False)
    assert {SCRIPT, CHARMS} <= {path for path, _ in uses}
    assert all("night_watch" in line for _, line in uses)
    everything = await editor.references(SCRIPT, "self.night_‸watch", declaration=True)
    assert [path for path, _ in set(everything) - set(uses)] == [FRAMEWORK]


async def test_references_keep_fields_of_one_name_apart(editor: Editor) -> None:
    lines = [line for _, line in await editor.references(CHARM, '"na‸me": { "label"', declaration=False)]
    assert any("Iron Ring" in line for line in lines)
    assert not any("Ansa" in line or "self.name" in line for line in lines)


@pytest.mark.parametrize(("path", "name"), [(SCRIPT, "guard"), (FRAMEWORK, "wit"), (PLAY, "an-edit-keeps-wounds")])
async def test_outline(editor: Editor, path: str, name: str) -> None:
    params = types.DocumentSymbolParams(editor.open(path))
    symbols: list[object] = list(await editor.client.text_document_document_symbol_async(params) or [])
    selected = {}
    while symbols:
        symbol = symbols.pop()
        assert isinstance(symbol, types.DocumentSymbol)
        # VS Code drops the whole outline if one selection lies outside its symbol.
        assert symbol.range.start <= symbol.selection_range.start <= symbol.selection_range.end <= symbol.range.end
        selected[symbol.name] = editor.covered(path, symbol.selection_range)
        symbols.extend(symbol.children or [])
    assert selected[name].strip('"') == name


async def test_workspace_search(editor: Editor) -> None:
    editor.open(PLAY)
    symbols = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("spare")) or []
    assert editor.places([symbol.location for symbol in symbols]) == [(SCRIPT, "fn spare_points(self) {")]
