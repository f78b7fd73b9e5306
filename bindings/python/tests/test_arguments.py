"""What callers pass, right and wrong."""

import collections
import enum
import types
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import rulekeeper
from rulekeeper import Project, Refusal, RuleError


def circle():
    items = []
    items.append(items)
    return items


def nested(depth, width):
    items = []
    for _ in range(depth):
        items = [items] * width
    return items


class Size(enum.IntEnum):
    SMALL = 2


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: 2**63, OverflowError, "64 bits"),
        (lambda: -(10**5000), OverflowError, "64 bits"),
        (lambda: float("nan"), ValueError, "finite"),
        (lambda: Decimal("Infinity"), ValueError, "finite"),
        (lambda: "\ud800", UnicodeEncodeError, "surrogates"),
        (lambda: {"\ud800": 1}, UnicodeEncodeError, "surrogates"),
        (lambda: b"3", TypeError, "bytes"),
        (lambda: 1j, TypeError, "complex"),
        (object, TypeError, "object"),
        (lambda: {1: 2}, TypeError, "key must be a str"),
        (circle, ValueError, "holds itself"),
        (lambda: nested(100_000, 1), ValueError, "nested"),
        (lambda: nested(50, 2), ValueError, "parts"),
        (lambda: True, Refusal, "amount|Amount"),
        (lambda: 1.5, Refusal, "amount|Amount"),
        (lambda: 0, Refusal, "amount|Amount"),
    ],
)
def test_a_bad_value_names_its_cause_and_writes_nothing(world, ansa, make, error, words):
    before = world.save()
    with pytest.raises(error, match=words):
        ansa.act("hurt", amount=make())
    assert world.save() == before


@pytest.mark.parametrize("two", [2.0, Size.SMALL, Fraction(2), Decimal(2), numpy.int64(2), numpy.float32(2)])
def test_other_kinds_of_numbers(ansa, two):
    ansa.act("hurt", amount=two)
    assert ansa["hp"] == 10


@pytest.mark.parametrize(
    ("given", "seen"),
    [
        ((1, True, None), [1, True, None]),
        (range(2), [0, 1]),
        ({"b", "a"}, ["a", "b"]),
        (collections.deque([1.5]), [1.5]),
        (numpy.array([[True], [False]]), [[True], [False]]),
        (types.MappingProxyType({"a": -(2**63)}), {"a": -(2**63)}),
        ("nul\0 and \N{GAME DIE}", "nul\0 and \N{GAME DIE}"),
    ],
)
def test_other_kinds_of_collections(make_top, given, seen):
    assert repr(make_top("fn it(self) { given() }", functions={"given": lambda: given})["it"]) == repr(seen)


def test_keyword_arguments_are_the_games_own(make_top):
    names = ["name", "self", "framework", "action", "given", "list", "class"]
    inputs = {name: {"label": name, "defaultValue": 0} for name in names}
    rules = "fn spin(self, args) { self.list = args.values().reduce(|sum, value| sum + value, 0); }"
    world = make_top(rules, {"inputs": inputs, "actions": {"spin": {"parameters": inputs}}}).world
    top = world.create("top", **dict.fromkeys(names, 1))
    top.edit(self=2, class_=3)
    top.act("spin", **dict.fromkeys(names, 10))
    assert [top[name] for name in names] == [1, 2, 1, 1, 1, 70, 3]


def test_an_element_of_another_world_is_not_taken_for_its_namesake(world, ansa):
    stranger = world.copy().element(ansa.id)
    for use in (world.remove, world.view, lambda element: world.execute({"element": element, "action": "brace"})):
        with pytest.raises(ValueError, match="another world"):
            use(stranger)
    assert world.elements == [ansa]


def test_a_mistake_in_a_request_blames_no_file(world, ansa):
    with pytest.raises(RuleError, match="did you mean `action`") as caught:
        world.execute({"acton": "brace"})
    assert (caught.value.file, caught.value.line) == (None, None)
    with pytest.raises(RuleError, match="did you mean `brace`"):
        ansa.act("brase")


@pytest.mark.parametrize(
    ("use", "error", "words"),
    [
        (lambda ansa: ansa.world.project.new_world(-1), ValueError, "seed"),
        (lambda ansa: ansa.world.project.new_world(2**64), ValueError, "seed"),
        (lambda ansa: ansa.world.project.new_world(True), TypeError, "seed"),
        (lambda ansa: ansa.world.project.test(jobs=0), ValueError, "jobs"),
        (lambda ansa: ansa.world.project.open_world(None), TypeError, "str or bytes"),
        (lambda ansa: ansa.world.execute({"element": None, "action": "brace"}), TypeError, "element"),
        (lambda ansa: ansa.world.remove(None), TypeError, "remove"),
        (lambda ansa: ansa.world.answer("shield", True), TypeError, "Question"),
        (lambda ansa: ansa.world.create("keeper", {"name": "Bo"}), TypeError, "keyword arguments"),
        (lambda ansa: rulekeeper.odds("2d6")["7"], TypeError, "numbers"),
        (lambda ansa: ansa.world.reload("keeper"), TypeError, "Project"),
        (lambda ansa: ansa.world.execute("undo"), RuleError, "object"),
        (lambda ansa: ansa.world.element(3), TypeError, "expected a string"),
        (lambda ansa: ansa.act("hurt", {"amount": 1}), TypeError, "keyword arguments"),
        (lambda ansa: ansa.level_up({"class": "a"}, class_="b"), TypeError, "twice"),
        (lambda ansa: ansa.odds("rest", vary="hp"), TypeError, "vary"),
        (lambda ansa: ansa[0], TypeError, "str"),
        (list, TypeError, "not iterable"),
        (lambda _: rulekeeper.roll(6), TypeError, "str"),
        (lambda _: Project.from_sources({"rules/a.rhai": 1}), TypeError, "rules/a.rhai"),
        (lambda _: Project.from_sources({"rules/a.rhai": b"\0\xff"}), RuleError, "rules/a.rhai"),
        (lambda _: Project.shipped("keeper", limit={}), TypeError, "limit"),
        (lambda _: Project.shipped("keeper", limits={"operation": 1}), TypeError, "operation"),
        (lambda _: Project.shipped("keeper", limits={"nesting": -1}), ValueError, "nesting"),
        (lambda _: Project.shipped("keeper", limits={"time": float("nan")}), ValueError, "time"),
    ],
)
def test_a_wrong_argument(ansa, use, error, words):
    with pytest.raises(error, match=words):
        use(ansa)
