"""Arithmetic, tables and dice in few bytes, against Python's own whole numbers."""

import operator
from itertools import product

import numpy as np
import pytest

from fairfight.engine.dice.pools import Distribution
from fairfight.engine.play.scripts.operations import selected, worked_out
from fairfight.engine.play.tables import dice_table
from fairfight.engine.play.tables.dice_table import FIRST_BITS, DiceTable
from fairfight.engine.play.tables.memo import Memo
from fairfight.engine.play.tables.widths import narrowest

EDGES = [sign * n for n in (1, 127, 128, 32_767, 32_768, 10**9) for sign in (1, -1)]
RULES = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
}


def forms(number):
    return number, narrowest(np.array([number]))


@pytest.mark.parametrize("name", RULES)
def test_arithmetic_never_overflows(name):
    for one, other in product([0, *EDGES], EDGES):
        for values in product(forms(one), forms(other)):
            assert worked_out(name, 10**18, *values) == RULES[name](one, other)


@pytest.mark.filterwarnings("error")
def test_a_choice_between_numbers_of_any_widths():
    for one, other in product(EDGES, EDGES):
        for values in product(forms(one), forms(other)):
            assert selected(np.array([True, False]), *values).tolist() == [one, other]


@pytest.mark.parametrize("arguments", [1, 2])
def test_a_memo_gives_its_rule_as_arguments_and_answers_grow(arguments):
    def rule(*numbers):
        return numbers[0] * 8 - numbers[-1] * 7 - 130

    memo, rng = Memo(rule), np.random.default_rng(1)
    for low, high in (3, 5), (0, 9), (-9, 9), (0, 200), (0, 40_000), (-5, 10**6), (0, 9):
        columns = rng.integers(low, high, (arguments, 300))
        assert (memo([narrowest(each) for each in columns]) == rule(*columns)).all()


def test_dice_keep_their_chances_with_or_without_a_guide(monkeypatch):
    def drawn():
        table = DiceTable(lambda top: Distribution.of([-5, 1, top], [0.3, 0.6999, 0.0001]))
        firsts = np.tile(np.arange(1 << FIRST_BITS, dtype=np.int16), 100)
        rng = np.random.default_rng(1)
        return [table.draw(table.rows([np.full(len(firsts), n)]), firsts, rng) for n in (9, 500)]

    guided = drawn()
    for top, results in zip((9, 500), guided, strict=True):
        values, counts = np.unique(results, return_counts=True)
        assert values.tolist() == [-5, 1, top]
        # Only the 200 draws that their first bits leave open are random.
        assert counts == pytest.approx(np.array([0.3, 0.6999, 0.0001]) * len(results), abs=25)
    monkeypatch.setattr(dice_table, "_MOST_GUIDED", 0)
    assert np.array_equal(drawn(), guided)
