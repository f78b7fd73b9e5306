"""Python functions that scripts call."""

import gc
import threading
import weakref

import pytest
from rulekeeper import Project

CALLING = "fn it(self) { outside() }  fn spin(self) { self.turns = 1; try { outside(); } catch {} }"
USES = {
    "action": lambda top: top.act("spin"),
    "field": lambda top: top["it"],
    "view": lambda top: top.sheet(),
    "odds": lambda top: top.odds("spin"),
    "samples": lambda top: top.odds("spin", of="self.turns", samples=1000, jobs=2),
    "test": lambda top: top.world.project.test(),
    "explore": lambda top: top.world.project.explore(seed=1),
}


def test_values_go_in_and_out(make_top):
    def describe(first, second="default", *more):
        return {"first": first, "rest": (second, *more)}

    top = make_top(
        "fn it(self) { [describe(self), describe(#{ a: 1.5 }, (), true)] }", functions={"describe": describe}
    )
    assert top["it"] == [{"first": "top-1", "rest": ["default"]}, {"first": {"a": 1.5}, "rest": [None, True]}]


def test_each_call_happens_once_and_on_the_callers_thread(make_top):
    calls, printed = [], []
    rules = "fn spin(self) { print(`at ${self.turns}`); note(); for i in 0..20000 { self.turns = i; } note(); }"
    for options in ({}, {"on_print": printed.append}):
        make_top(rules, functions={"note": lambda: calls.append(threading.current_thread())}, **options).act("spin")
    assert (calls, printed) == ([threading.current_thread()] * 4, ["at 0"])


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("kind", [ZeroDivisionError, SystemExit])
def test_an_exception_comes_out_as_itself(make_top, use, kind):
    error = kind("from Python")

    def outside():
        raise error

    top = make_top(CALLING, functions={"outside": outside})
    with pytest.raises(kind) as caught:
        use(top)
    assert caught.value is error and caught.traceback[-1].name == "outside"
    assert (top["turns"], top.world.journal()) == (0, [])


def test_an_exception_at_load_or_in_printing(make_top):
    with pytest.raises(ZeroDivisionError):
        Project.from_sources({"rules/a.rhai": "const A = outside();"}, functions={"outside": lambda: 1 / 0})
    top = make_top('fn spin(self) { self.turns = 1; print("hum"); }', on_print=lambda text: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        top.act("spin")
    assert top["turns"] == 0


def test_a_result_that_rules_cannot_take(make_top):
    top = make_top(CALLING, functions={"outside": lambda: object()})
    with pytest.raises(TypeError, match="object"):
        top.act("spin")
    assert top["turns"] == 0


@pytest.mark.parametrize("use", ["action", "field", "odds", "samples"])
def test_using_the_same_world_is_an_error(make_top, use):
    top = make_top(CALLING, functions={"outside": lambda: top["turns"]})
    with pytest.raises(RuntimeError, match="this world is running rules"):
        USES[use](top)
    assert top["turns"] == 0


def test_another_world_can_be_used(make_top, ansa):
    top = make_top(CALLING, functions={"outside": lambda: ansa.act("hurt", amount=2).action})
    assert (top["it"], ansa["hp"]) == ("hurt", 10)


def test_functions_that_no_script_could_call():
    async def waits():
        pass

    for functions in ({"f": waits}, {"f": lambda *, key: key}, {"f": 3}, {"f": max}):
        with pytest.raises(TypeError):
            Project.from_sources({}, functions=functions)
    with pytest.raises(ValueError, match="two words"):
        Project.from_sources({}, functions={"two words": abs})


def test_an_object_that_lends_its_method_is_kept_and_then_freed(make_top):
    class Bot:
        def outside(self):
            return 5

    bot = Bot()
    top = bot.top = make_top(CALLING, functions={"outside": bot.outside})
    alive = weakref.ref(bot)
    del bot
    gc.collect()
    assert top["it"] == 5
    del top
    gc.collect()
    assert alive() is None
