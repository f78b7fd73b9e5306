"""An author's afternoon, from a new field to a rename that old saves survive."""

from command import rulekeeper
from editor import Editor
from keeper import CREATION, FRAMEWORK, SCRIPT, SHEET, save_ansa, shown


async def test_an_author_extends_keeper(editor: Editor) -> None:
    save_ansa(editor.folder)

    # A field, typed as far as each completion needs.
    editor.append(SCRIPT, "\nfn nerve(self) {\n    self.wi")
    await editor.complete(SCRIPT, "nerve(self) {\n    self.wi‸", "wit")
    editor.append(SCRIPT, " + traits::")
    await editor.complete(SCRIPT, "self.wit + traits::‸", "bonus")
    editor.append(SCRIPT, "(self.might)\n}\n")
    editor.replace(SHEET, '"key": "sight" },', '"key": "sight" }, { "type": "field", "key": "" },')
    await editor.complete(SHEET, '"key": "‸"', "nerve")

    # An action, whose parameter is known before any file is saved.
    action = '"refill": { "parameters": { "flasks": { "label": "Flasks", "min": 1 } } },'
    editor.replace(FRAMEWORK, '"actions": {', '"actions": {\n    ' + action)
    editor.append(SCRIPT, "\nfn refill(self, args) {\n    self.oil = min(FULL_LAMP, self.oli + args.")
    await editor.complete(SCRIPT, "self.oli + args.‸", "flasks")
    editor.append(SCRIPT, ");\n}\n")

    slip = await editor.finding(SCRIPT, "reference.field")
    assert editor.covered(SCRIPT, slip.range) == "oli"
    await editor.quick_fix(SCRIPT, slip)
    assert "min(FULL_LAMP, self.oil + args.flasks);" in editor.text(SCRIPT)
    await editor.all_clear()

    editor.replace(CREATION, '"sight": 3,', '"sight": 3, "nerve": 3,')
    assert await editor.definitions(CREATION, '"ne‸rve"') == [(SCRIPT, "fn nerve(self) {")]

    await editor.rename(SCRIPT, "self.night_‸watch", "vigil")
    editor.save()
    rulekeeper(editor.folder, "check", "--deny-warnings")
    assert "16 passed, 0 failed" in rulekeeper(editor.folder, "test")
    rulekeeper(editor.folder, "act", "ansa.json", "refill", "--set", "flasks=1")
    values = shown(editor.folder)["values"]
    assert (values["vigil"], values["sight"], values["nerve"]) == (True, 5, 4)
    assert "night_watch" not in values
