from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine.action import Result, odds
from rules.engine.dice import parse
from rules.engine.refusal import Refusal

from ..helpers import scripted


@pytest.mark.parametrize(
    ("text", "faces", "total", "shown"),
    [
        ("1d6 + -1", [4], 3, "1d6−1"),
        ("D20", [17], 17, "1d20"),
        ("2d6−1", [3, 5], 7, "2d6−1"),
        ("1d6 x 10", [4], 40, "1d6 × 10"),
        ("4d6kh3", [1, 6, 3, 3], 12, "4d6kh3"),
        ("2d20kl + 2", [15, 4], 6, "2d20kl1+2"),
        ("-d4 + d%", [2, 100], 98, "−1d4+1d100"),
        ("(2d6 + 1)x10", [3, 4], 80, "(2d6+1) × 10"),
        ("5 - -2", [], 7, "5+2"),
    ],
)
def test_expressions(text, faces, total, shown):
    expression = parse(text)
    assert expression.roll(scripted(*faces)).total == total
    assert str(expression) == shown
    assert parse(shown) == expression


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9999999d6", "At most 100 dice"),
        ("60d6+41d6", "At most 100 dice"),
        ("1d0", "from 1 to 1,000 sides"),
        ("1d1001", "from 1 to 1,000 sides"),
        ("0d6", "at least 1 die"),
        ("2d6kh3", "Keep from 1 to 2"),
        ("d", "can't be read"),
        ("1d6 2", "can't be read"),
        ("2d6+1 x 10", "in brackets"),
        ("1d6+", "can't be read"),
        ("  ", "Type some dice"),
        ("1+" * 100 + "1", "200 characters"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse(text)


@given(st.text("0123456789dkhlx+-−% ²", max_size=15))
def test_any_text_is_refused_or_reads_back_the_same(text):
    expression = None
    with suppress(Refusal):
        expression = parse(text)
    assert expression is None or parse(str(expression)) == expression


@pytest.mark.parametrize("bonus", range(-5, 35))
def test_odds_equal_counting_the_faces(bonus):
    faces = range(1, 21)
    assert odds(bonus).success == Fraction(sum(face + bonus >= 20 for face in faces), 20)
    assert odds(bonus).critical == Fraction(sum(face + bonus >= 30 for face in faces), 20)


def test_natural_rolls_are_not_special():
    assert not Result(20, -1).success
    assert Result(1, 19).success
    assert not Result(20, 9).critical
    assert Result(20, 10).critical
