"""Loading, layers, languages, templates, scenarios and reloading."""

import json
import pickle
from pathlib import Path

import pytest
import rulekeeper
from rulekeeper import Project, Refusal, RuleError

TOUGH = {
    "rulekeeper.json": '{ "name": "tough", "uses": ["keeper"] }',
    "frameworks/tough.json": '{ "extends": "keeper", "change": [{ "at": "inputs.max_hp.max", "set": 40 }] }',
}
HOUSE = {"rulekeeper.json": '{ "name": "house", "uses": ["../tough"] }'}


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def test_a_folder_a_file_and_bytes(tmp_path, top_files):
    files = top_files("fn speed(self) { 4 }")
    as_bytes = {Path(path): text.encode() for path, text in files.items()}
    for project in (Project.load(write(tmp_path, files)), Project.load(str(tmp_path)), Project.from_sources(as_bytes)):
        world = project.new_world()
        world.create("top")
        (tmp_path / "top.json").write_text(world.save())
        for saved in (world.save().encode(), tmp_path / "top.json"):
            assert project.open_world(saved).element("top-1")["speed"] == 4
        assert project.source("rules/top.rhai") == files["rules/top.rhai"]


def test_what_cannot_be_loaded_is_named(tmp_path, keeper):
    with pytest.raises(RuleError, match="nowhere"):
        Project.load(tmp_path / "nowhere")
    with pytest.raises(RuleError, match="no project in"):
        Project.load(tmp_path)
    with pytest.raises(RuleError, match="did you mean `srd5`"):
        Project.shipped("srd")
    with pytest.raises(RuleError, match=r"`layers` has no `\.\./tough`"):
        Project.from_sources(HOUSE)
    with pytest.raises(RuleError, match="the saved world"):
        keeper.open_world("{ nonsense")


def test_broken_rules_have_a_file_and_a_line(top_files, make_top):
    with pytest.raises(RuleError) as caught:
        Project.from_sources(top_files("\nfn speed(self) { 1 + }"))
    assert (caught.value.file, caught.value.line) == ("rules/top.rhai", 2)
    assert caught.value.diagnostics[0]["code"] == caught.value.code

    top = make_top("fn spin(self) {\n self.turns = 5;\n 1 / (self.turns - 5); }")
    with pytest.raises(RuleError, match=r"rules/top\.rhai:3"):
        top.act("spin")
    assert top["turns"] == 0


def test_layers_come_from_folders_or_from_memory_and_go_into_a_pickle(tmp_path):
    write(tmp_path / "tough", TOUGH)
    projects = [Project.load(write(tmp_path / "house", HOUSE)), Project.from_sources(HOUSE, layers={"../tough": TOUGH})]
    (tmp_path / "tough").rename(tmp_path / "gone")
    saves = set()
    for project in projects + pickle.loads(pickle.dumps(projects)):
        assert project.layers == ["keeper", "tough"]
        world = project.new_world(seed=1)
        assert world.create("keeper", name="Bo", might=3, wit=2, grace=5, max_hp=40)["hp"] == 40
        saves.add(world.save())
    assert len(saves) == 1
    assert projects[0].test(with_used=True).passed > 0


def test_a_layer_that_is_used_by_two_paths_loads_but_does_not_pickle(tmp_path):
    write(tmp_path / "tough", TOUGH)
    manifest = {"name": "house", "uses": ["../tough", f"../../{tmp_path.name}/tough"]}
    project = Project.load(write(tmp_path / "house", {"rulekeeper.json": json.dumps(manifest)}))
    assert project.layers == ["keeper", "tough"]
    with pytest.raises(pickle.PicklingError, match="two paths"):
        pickle.dumps(project)


def test_languages(keeper):
    german = pickle.loads(pickle.dumps(keeper.in_language("de")))
    assert (keeper.language, german.language, "de" in keeper.languages) == (None, "de", True)
    assert german.framework("keeper")["inputs"][1]["label"] == "Höchste Lebenspunkte"
    assert german.phrases()["Undo"] != "Undo"
    assert german.translate("no such words") == "no such words"
    assert german.check_languages() == []
    ansa = german.new_world().create("keeper", name="Ansa", might=3, wit=2, grace=5)
    ansa.act("brace")
    with pytest.raises(Refusal) as caught:
        ansa.act("brace")
    assert caught.value.code == "ALREADY_BRACED" and "braced" not in caught.value.message


def test_templates(top_files):
    assert {rulekeeper.render("(Hi|Ho), {who}!", {"who": "Bo"}, seed=seed) for seed in range(20)} == {
        "Hi, Bo!",
        "Ho, Bo!",
    }
    project = Project.from_sources(top_files("") | {"rules/hum.text": "{sound} for {turns} turns"})
    top = project.new_world().create("top", turns=3)
    assert top.world.render(project.templates[0], {"sound": "Hums"}, element=top) == "Hums for 3 turns"
    assert [output["odds"] for output in project.preview("(a|b)")["outputs"]] == ["1/2", "1/2"]
    with pytest.raises(RuleError, match="who"):
        rulekeeper.render("{who}")


def test_what_a_project_holds(keeper, srd5):
    assert {"keeper", "srd5"} <= set(rulekeeper.shipped_sets())
    assert all(Project.shipped(name).frameworks for name in rulekeeper.shipped_sets())
    assert sorted(keeper.frameworks) == ["charm", "keeper"]
    assert keeper.view()["loads"] and keeper.warnings == []
    assert srd5.catalogue(srd5.catalogues[0])["rows"]


def test_scenarios(keeper, top_files):
    report = keeper.test()
    assert report and report.failed == 0 and report.passed == len(report.scenarios) > 1
    failing = Project.from_sources(top_files("fn spin(self) { self.turns = 2; }")).test(jobs=1)
    assert not failing and failing.failed == 1
    assert failing.scenarios[0]["failures"][0]["file"] == "scenarios/top.json"
    assert not keeper.test("no such scenario")


def test_exploring_finds_a_fault_and_its_scenario(top_files):
    files = top_files("fn wobble(self) { 10 / (self.turns - 1) }")
    found = Project.from_sources(files).explore(seed=5, runs=4, steps=5)
    [find] = found.finds
    assert (found.seed, find["failure"]["file"]) == (5, "rules/top.rhai")
    with_find = Project.from_sources(files | {"scenarios/top.json": json.dumps(find["scenario"])})
    assert with_find.test().failed == 1
    with pytest.raises(ValueError, match="nothing was played"):
        with_find.explore("no such framework")


def test_reloading_tells_what_changes_or_keeps_the_old_rules(keeper, top_files, make_top):
    top = make_top("fn speed(self) { 2 }")
    saved = top.world.save()
    faster = Project.from_sources(top_files("fn speed(self) { 3 }"))
    comparison = top.world.reload(faster)
    assert comparison["elements"][0]["changes"] == [{"field": "speed", "before": 2, "after": 3}]
    assert faster.open_and_compare(saved)[1] == comparison
    with pytest.raises(RuleError):
        top.world.reload(keeper)
    assert top.world.project is faster and top["speed"] == 3
