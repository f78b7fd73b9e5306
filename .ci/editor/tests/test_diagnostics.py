"""Findings follow unsaved text and the disk, in whichever file they belong to."""

from editor import Editor
from keeper import FRAMEWORK, SCRIPT, SHEET, TRAITS
from lsprotocol import types


async def test_a_change_breaks_and_mends_a_file_that_is_not_open(editor: Editor) -> None:
    editor.replace(FRAMEWORK, '"night_watch"', '"night_match"')
    finding = await editor.finding(SCRIPT, "reference.field")
    assert editor.covered(SCRIPT, finding.range) == "night_watch"
    assert finding.severity == types.DiagnosticSeverity.Error
    editor.replace(FRAMEWORK, '"night_match"', '"night_watch"')
    await editor.all_clear()


async def test_closing_drops_unsaved_text(editor: Editor) -> None:
    editor.replace(TRAITS, "fn bonus", "fn malus")
    assert "traits::bonus" in editor.line(SCRIPT, (await editor.finding(SCRIPT)).range)
    editor.close(TRAITS)
    await editor.all_clear()


async def test_a_change_on_disk_is_noticed(editor: Editor) -> None:
    editor.append(SCRIPT, "fn luck(self) { traits::luck() }\n")
    assert "luck" in (await editor.finding(SCRIPT)).message
    editor.write(TRAITS, editor.text(TRAITS) + "fn luck() { 7 }\n")
    await editor.all_clear()


async def test_a_misspelling_in_json_has_a_quick_fix(editor: Editor) -> None:
    before = editor.text(SHEET)
    editor.replace(SHEET, '"sight"', '"sihgt"')
    await editor.quick_fix(SHEET, await editor.finding(SHEET))
    assert editor.text(SHEET) == before
    await editor.all_clear()


async def test_a_template_is_checked(editor: Editor) -> None:
    template = "rules/keeper/hail.text"
    editor.write(template, "Ahoy!\n")
    editor.replace(template, "Ahoy", "Grüß dich, (Ahoy|Hello")
    assert editor.covered(template, (await editor.finding(template, "unclosed-paren")).range) == "("
    editor.replace(template, "Hello", "Hello)")
    await editor.all_clear()


async def test_a_half_typed_line_troubles_no_other_file(editor: Editor) -> None:
    editor.append(SCRIPT, "fn luck(self) { self.")
    await editor.finding(SCRIPT, "script.syntax")
    # The answer comes after all that the check has published.
    await editor.lenses(SCRIPT)
    assert [editor.path(uri) for uri, found in editor.client.diagnostics.items() if found] == [SCRIPT]
