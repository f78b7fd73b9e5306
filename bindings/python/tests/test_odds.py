"""Dice, and the odds of dice and of actions."""

import pickle
from fractions import Fraction

import pytest
import rulekeeper
from rulekeeper import LimitError, RuleError

ROLLING = """
fn is_done(self) { self.turns >= 6 }
fn spin(self) {
    if self.turns >= 100 { refuse("WORN_OUT", "it is worn out"); }
    self.turns += dice.roll("1d6");
}
"""


def test_a_seed_rolls_the_same():
    roll = rulekeeper.roll("4d6dl1+2", seed=7)
    assert roll == rulekeeper.roll("4d6dl1+2", seed=7)
    assert int(roll) == roll.total == sum(roll.dice) + 2 and roll.dropped[0] <= min(roll.dice)
    assert str(pickle.loads(pickle.dumps(roll))).startswith(f"4d6dl1+2 = {roll.total} (")
    assert {rulekeeper.roll("1d4").total for _ in range(400)} == {1, 2, 3, 4}


def test_the_odds_of_dice_are_exact():
    odds = pickle.loads(pickle.dumps(rulekeeper.odds("2d6")))
    assert (odds[7], odds[1], odds.mean) == (Fraction(1, 6), 0, 7)
    assert list(odds) == list(range(2, 13)) and sum(odds.values()) == 1
    assert rulekeeper.odds("100d6")[100] == Fraction(1, 6**100)


def test_bad_dice():
    with pytest.raises(RuleError, match="2d"):
        rulekeeper.roll("2d")
    with pytest.raises(LimitError):
        rulekeeper.odds("1000d1000")


def test_the_odds_of_an_action_are_those_of_its_dice(make_top):
    top = make_top(ROLLING)
    before = top.world.save()
    odds = top.odds("spin", of=["self.turns", "self.is_done"], times=2)
    assert odds.exact and odds.of["self.turns"] == rulekeeper.odds("2d6")
    assert odds.of["self.is_done"] == {False: Fraction(5, 18), True: Fraction(13, 18)}
    assert top.odds("spin", until="self.is_done", times=1).until == {1: Fraction(1, 6), "never": Fraction(5, 6)}
    assert top.world.save() == before


def test_varying_a_field(make_top):
    varied = make_top(ROLLING).odds("spin", of="self.turns", vary=("self.turns", range(99, 101))).varied
    assert (varied[99].of["self.turns"].mean, varied[99].refusals["WORN_OUT"]) == (102.5, 0)
    assert (varied[100].refusals, varied[100].reasons) == ({"WORN_OUT": 1}, {"WORN_OUT": "it is worn out"})


def test_samples_follow_from_their_seed(make_top):
    top = make_top(ROLLING)
    one, two, other = (
        top.odds("spin", of="self.turns", samples=600, seed=seed, jobs=jobs)
        for seed, jobs in [(2**64 - 1, 1), (2**64 - 1, 2), (5, 2)]
    )
    assert one == two != other and not one.exact and one.samples == 600
    turns = one.of["self.turns"]
    assert turns.intervals[3][0] < turns[3] < turns.intervals[3][1]
    assert turns.mean_interval[0] < turns.mean < turns.mean_interval[1]
