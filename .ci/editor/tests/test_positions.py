"""Columns count UTF-16 units in both directions, whatever ends the lines."""

import pytest
from editor import Editor
from keeper import FRAMEWORK, SCRIPT

pytestmark = pytest.mark.parametrize("ending", ["\n", "\r\n"], ids=["LF", "CRLF"])


async def test_in_a_script(editor: Editor, ending: str) -> None:
    editor.write(SCRIPT, editor.text(SCRIPT).replace("\n", ending))
    editor.append(SCRIPT, f'// 🕯{ending}fn motto(self) {{ "Möwe 🎲🎲" + `ß🎲${{self.grcae}}` + self.si }}{ending}')
    await editor.complete(SCRIPT, "` + self.si‸", "sight")
    finding = await editor.finding(SCRIPT, "reference.field")
    assert editor.covered(SCRIPT, finding.range) == "grcae"
    await editor.quick_fix(SCRIPT, finding)
    assert editor.text(SCRIPT).endswith(f"`ß🎲${{self.grace}}` + self.sight }}{ending}")
    assert await editor.definitions(SCRIPT, "` + self.‸sight") == [(SCRIPT, "fn sight(self) {")]
    await editor.all_clear()


async def test_in_a_file_that_is_not_open(editor: Editor, ending: str) -> None:
    marked = editor.text(FRAMEWORK).replace('"night_watch"', '/* Möwe 🎲 */ "night_watch"')
    editor.write(FRAMEWORK, marked.replace("\n", ending))
    await editor.rename(SCRIPT, "self.night_‸watch", "vigil")
    text = editor.text(FRAMEWORK)
    assert '/* Möwe 🎲 */ "vigil": { "label"' in text
    assert text.count(ending) == text.count("\n"), "the migration must keep the file's line ending"
