"""Running scenarios from the editor."""

from editor import Editor
from keeper import CREATION, SCRIPT
from lsprotocol import types


async def test_a_lens_runs_its_scenario_and_shows_the_failure_at_its_line(editor: Editor) -> None:
    editor.replace(CREATION, '"guard": 9', '"guard": 8')
    [lens] = [
        lens
        for lens in await editor.lenses(CREATION)
        if lens.command and "point-buy-leaves-points" in (lens.command.arguments or [])
    ]
    assert lens.command and lens.range.start.line in (1, 2)
    run = types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
    assert await editor.client.workspace_execute_command_async(run) == {"passed": 0, "failed": 1}

    failure = await editor.finding(CREATION, "scenario.mismatch")
    assert editor.covered(CREATION, failure.range) == "8"
    assert "expected 8, actual 9" in failure.message

    editor.replace(CREATION, '"guard": 8', '"guard": 9')
    assert await editor.client.workspace_execute_command_async(run) == {"passed": 1, "failed": 0}
    await editor.until(lambda: not editor.shown(CREATION))


async def test_a_whole_file_runs_against_unsaved_rules(editor: Editor) -> None:
    assert await editor.run_scenarios(CREATION) == {"passed": 8, "failed": 0}
    editor.replace(SCRIPT, "BASE_GUARD = 10", "BASE_GUARD = 11")
    assert await editor.run_scenarios(CREATION) == {"passed": 5, "failed": 3}
