"""Elements, actions, levels and fights."""

import copy
import json
import pickle

import pytest
from rulekeeper import Given, Question, Refusal, RuleError, RuleWarning, UnknownField

SCORES = {"str": 15, "dex": 13, "con": 14, "int": 8, "wis": 12, "cha": 10}
ASKING = """
fn spin(self) {
    let pace = dice.roll("1d1000");
    for round in 0..2 { self.turns += pace * ask(self, "push", #{ label: "How hard?", options: [1, 10] }); }
}
"""


def test_a_keeper_from_creation_to_a_saved_world(keeper, world, ansa):
    entry = ansa.act("wear", charm="iron-ring")
    assert ansa["guard"] == 13
    assert (entry.element, entry.action, entry["arguments"]) == ("keeper-1", "wear", {"charm": "iron-ring"})
    assert str(entry).startswith("keeper-1: wear charm=iron-ring\n  ")
    explanation = ansa.explain("guard")
    assert explanation.value == 13
    assert str(explanation).startswith("guard = 13") and "Iron Ring" in str(explanation)

    world.execute({"element": ansa.id, "edit": {"name": "Ansa the Bold"}})
    again = keeper.open_world(world.save())
    assert again.element(ansa.id).name == "Ansa the Bold"
    assert again.save() == world.save()


def test_a_refusal_has_its_code_and_writes_nothing(world, ansa):
    ansa.act("brace")
    before = world.save()
    with pytest.raises(Refusal) as caught:
        ansa.act("brace")
    assert (caught.value.code, caught.value.message) == ("ALREADY_BRACED", "Ansa is braced already")
    assert not isinstance(caught.value, RuleError)
    assert world.save() == before


def test_fields_keep_their_types(world, ansa):
    ansa.act("wear", charm=world.element("iron-ring", "charm"))
    assert [type(ansa[key]) for key in ("name", "hp", "load", "burdened")] == [str, int, float, bool]
    [ring] = ansa["worn"]
    assert (ring.framework, ring.name, ring["slot"]) == ("charm", "Iron Ring", "Ring")
    assert "iron-ring" in set(ansa["worn"])
    assert ansa.fields()["lists"] == {"worn": ["iron-ring"]}


def test_a_missing_field_is_a_key_error(ansa):
    with pytest.raises(KeyError, match="did you mean `guard`") as caught:
        ansa["gaurd"]
    assert isinstance(caught.value, UnknownField)
    assert ("guard" in ansa, "gaurd" in ansa, ansa.get("gaurd", 7)) == (True, False, 7)


def test_a_rule_that_reads_a_missing_field_is_not_hidden(make_top):
    top = make_top('fn broken(self) { self["no" + self.turns] }')
    for read in (lambda: top.get("broken"), top.fields):
        with pytest.raises(RuleError, match="no0"):
            read()


def test_undo_and_redo(world, ansa):
    ansa.act("hurt", amount=5)
    assert world.undo().action == "hurt"
    assert ansa["hp"] == 12
    world.take_back()
    with pytest.raises(RuleError, match="no keeper `keeper-1`"):
        ansa["hp"]
    world.redo()
    world.redo()
    assert ansa["hp"] == 7
    world.compact()
    assert (world.journal(), ansa["hp"]) == ([], 7)


def test_pins(ansa):
    ansa.pin(guard=20)
    assert ansa["guard"] == 20
    ansa.unpin("guard")
    assert ansa["guard"] == 11


def test_a_copy_has_the_same_dice_and_its_own_state(world, ansa):
    twin = copy.deepcopy(ansa)
    assert twin.world is not world and twin != ansa
    assert twin.act("rest").rolls == ansa.act("rest").rolls
    twin.act("hurt", amount=1)
    assert (twin["hp"], ansa["hp"]) == (11, 12)


def test_forms_and_pools(world):
    assert {problem["key"] for problem in world.check("keeper", name="Bo", might=99)["problems"]} >= {"might"}
    totals = [roll["total"] for roll in world.roll_pool("keeper", "traits")]
    bo = world.create("keeper", "bo", name="Bo", method="roll", might=totals[2], wit=totals[1], grace=totals[0])
    assert (world.elements, bo["might"]) == (["bo"], totals[2])
    assert bo.check(name="Bob")["problems"] == []


def test_views_are_plain_data(world, ansa):
    entry = ansa.act("hurt", amount=2)
    view = world.view(ansa)
    assert view["sheet"] == ansa.sheet() and view["sheet"]["values"]["hp"] == 10
    assert view["journal"] == world.journal() == world.journal(last=1)
    assert json.loads(json.dumps(entry)) == entry
    assert json.loads(world.to_scenario("played"))["id"] == "played"
    assert world.warnings == [] and world.check_invariants() is None


def test_levels_and_picks(srd5):
    ilse = srd5.new_world(seed=3).create("srd5", name="Ilse", **SCORES)
    assert ilse.pick(race="human").action is not None
    assert ilse.pick(race="human") is None
    assert "fighter" in [decisions["class"] for decisions in ilse.level_options()]
    ilse.level_up(class_="fighter", picks={"skills": ["athletics", "perception"]})
    ilse.level_up({"class": "fighter"}, hp="roll", given=Given(rolls=[10]))
    assert (ilse["level"], ilse["max_hp"]) == (2, 24)

    [style] = [slot for slot in ilse.slots() if slot["path"].endswith("style")]
    assert style["lacking"] == 1
    assert "defense" in [option["id"] for option in ilse.options(style["path"])["options"]]
    assert any(way["reasons"] for way in ilse.level_alternatives(3))
    ilse.change_level(2, hp="average")
    assert ilse["max_hp"] == 20
    ilse.cut_to(1)
    assert ilse["level"] == 1


def test_a_fight(srd5):
    world = srd5.new_world(seed=3)
    ilse = world.create("srd5", name="Ilse", **SCORES)
    ilse.level_up(class_="fighter")
    sword = ilse.add_row("attacks", weapon="longsword")
    goblin = world.create("monster", kind="goblin")
    assert (world.fight, world.turn) == (None, None)

    world.start_combat(Given(rolls=[18, 3]))
    assert world.turn == ilse
    ilse.act("attack", Given(rolls=[19, 2]), attack=sword, target=goblin)
    assert goblin["hp"] == 3
    ilse.act("dodge")
    assert [duration["holder"] for duration in world.durations()] == [ilse]
    world.next_turn()
    assert world.fight == {"round": 1, "turn": goblin.id, "order": [ilse.id, goblin.id]}
    goblin.heal(2)
    goblin.damage(1)
    assert [combatant["health"] for combatant in world.combatants()] == [12, 4]

    wolf = world.create("monster", kind="wolf")
    world.join_combat(wolf)
    assert wolf in world.fight["order"]
    world.leave_combat(wolf)
    world.end_combat()
    start = world.time
    world.pass_time(60)
    world.remove(goblin)
    assert (world.time, world.elements) == (start + 60, [ilse, wolf])

    to_hit = sword["to_hit"]
    sword.edit(magic=1)
    assert ilse.row(sword.id)["to_hit"] == to_hit + 1
    ilse.remove_row(sword)
    assert ilse["attacks"] == []


def test_questions_are_answered_one_by_one_with_the_same_dice(make_top):
    top = make_top(ASKING).world.create("top")
    with pytest.raises(Question) as first:
        top.act("spin")
    question = pickle.loads(pickle.dumps(first.value))
    assert (question.code, question.id, question.element) == ("QUESTION", "push", "top-2")
    assert (question.label, question.options) == ("How hard?", [1, 10])
    with pytest.raises(Question) as second:
        top.world.answer(question, 10)
    assert top["turns"] == 0
    top.world.answer(second.value, 1)
    assert top["turns"] == 11 * question.rolls[0]["total"]


def test_answers_and_dice_from_the_table(make_top):
    top = make_top(ASKING)
    with pytest.warns(RuleWarning, match="pull") as warned:
        top.act("spin", Given(rolls=[7], answers={"push": [1, 10], "pull": True}))
    assert (top["turns"], warned[0].filename) == (77, __file__)
    with pytest.raises(RuleError) as caught:
        top.act("spin", Given(rolls=[]))
    assert caught.value.missing_face["max"] == 1000


def test_a_question_is_answered_once_also_after_a_restart(make_top):
    top = make_top('fn spin(self) { if ask(self, "more", #{}) { self.turns += dice.roll("1d6"); } }')
    with pytest.raises(Question) as asked:
        top.act("spin", Given(rolls=[]))
    world = top.world.project.open_world(top.world.save())
    question = pickle.loads(pickle.dumps(asked.value))
    world.answer(question, True, rolls=[4])
    with pytest.raises(ValueError, match="gone on"):
        world.answer(question, True, rolls=[4])
    assert world.element(top.id)["turns"] == 4
