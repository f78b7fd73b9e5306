"""A game's `qvs` folder is a project on top of the built-in rules."""

import pytest
from editor import Editor
from pygls.exceptions import JsonRpcException

MISSION = "qvs/rules/qvs/missions/700_recruit.rhai"
HEAD = 'const MISSION = #{ number: 700, name: "Recruit Crew" };\n\n'


async def test_completion_follows_a_ship_to_its_player(game: Editor) -> None:
    game.write(MISSION, HEAD)
    offered = await game.offers(MISSION, "fn run(ship, args) {\n    ship.player.‸")
    assert {"race", "ships", "q", "kept"} <= offered
    assert "crew" not in offered
    assert "planet_at" in await game.offers(MISSION, "q;\n    qvs.‸")


async def test_a_misspelling_has_a_quick_fix(game: Editor) -> None:
    game.write(MISSION, HEAD)
    game.append(MISSION, "fn run(ship, args) { ship.crew += ship.player.rcae; }\n")
    await game.quick_fix(MISSION, await game.finding(MISSION, "reference.field"))
    assert "ship.player.race;" in game.text(MISSION)
    await game.all_clear()


async def test_the_settings_beside_the_folder_are_checked(game: Editor) -> None:
    game.write("qvs.json", '// Our game.\n{ "sharing": true }\n')
    game.replace("qvs.json", "sharing", "shraing")
    assert "shraing" in game.covered("qvs.json", (await game.finding("qvs.json")).range)
    game.replace("qvs.json", "shraing", "sharing")
    await game.all_clear()


async def test_a_scenario_runs(game: Editor) -> None:
    scenarios = "qvs/scenarios/recruit.json"
    game.write(MISSION, HEAD + "fn run(ship, args) { ship.crew += 1; }\n")
    setup = '"game": { "ships": [{ "id": 1, "mission": 700, "crew": 60 }] }'
    game.write(scenarios, f'{{ "id": "one", {setup},\n"turns": [{{ "expectedShips": {{ "1": {{ "crew": 61 }} }} }}] }}')
    assert await game.run_scenarios(scenarios, "one") == {"passed": 1, "failed": 0}
    game.replace(MISSION, "+= 1", "+= 2")
    assert await game.run_scenarios(scenarios, "one") == {"passed": 0, "failed": 1}
    assert "expectedShips" in game.line(scenarios, (await game.finding(scenarios)).range)


@pytest.mark.parametrize("name", ["after_missions", "HOOK"])
async def test_a_name_that_qvs_looks_for_is_not_renamed(game: Editor, name: str) -> None:
    hook = "qvs/rules/qvs/hooks/census.rhai"
    game.write(hook, 'const HOOK = #{ enabled: false };\nfn after_missions(game) { say("Counted."); }\n')
    with pytest.raises(JsonRpcException):
        await game.rename(hook, name, "other")
