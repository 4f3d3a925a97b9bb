import json
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine.action import Result, odds
from rules.engine.dice import parse, parse_unlabelled
from rules.engine.refusal import Refusal

from ..helpers import CASES, scripted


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
        ("10 * 1d6", [4], 40, "1d6 × 10"),
        ("1d4 + 10x1d6", [1, 4], 41, "1d4+1d6 × 10"),
        ("1d6 x 1,000", [4], 4000, "1d6 × 1000"),
        ("2*(1d8+1)", [5], 12, "(1d8+1) × 2"),
        ("2(1d8+1)", [5], 12, "(1d8+1) × 2"),
        ("2*(1d8+1)+3", [5], 15, "(1d8+1) × 2+3"),
        ("((2d6 + 3))", [1, 2], 6, "2d6+3"),
        ("1d20+(-2)", [9], 7, "1d20−2"),
        ("1d20-(-2)", [9], 11, "1d20+2"),
        ("1d20 - (1d4+1)", [9, 3], 5, "1d20−(1d4+1)"),
        ("1d20+(2*3)", [9], 15, "1d20+(2 × 3)"),
        ("1d6 plus 2", [4], 6, "1d6+2"),
        ("4d6dl1", [1, 6, 3, 3], 12, "4d6kh3"),
        ("4d6d1", [1, 6, 3, 3], 12, "4d6kh3"),
        ("4D6DL", [1, 6, 3, 3], 12, "4d6kh3"),
        ("4d6-L", [1, 6, 3, 3], 12, "4d6kh3"),
        ("4d6 drop lowest", [1, 6, 3, 3], 12, "4d6kh3"),
        ("4d6, keep the highest 3", [1, 6, 3, 3], 12, "4d6kh3"),
        ("4d6 drop 2 highest + 1", [1, 6, 3, 3], 5, "4d6kl2+1"),
        ("3d20dh1", [20, 5, 7], 12, "3d20kl2"),
        ("2d6khx10", [2, 5], 50, "2d6kh1 × 10"),
        ("2d6/2", [3, 4], 3, "2d6 ÷ 2"),
        ("10 - 1d6/2", [3], 9, "10−1d6 ÷ 2"),
        ("(2d6+1)/2 + 1d4", [3, 5, 2], 6, "(2d6+1) ÷ 2+1d4"),
        ("1d6*3/2", [3], 4, "1d6 × 3 ÷ 2"),
        ("1d6/2*3", [3], 3, "(1d6 ÷ 2) × 3"),
    ],
)
def test_expressions(text, faces, total, shown):
    expression = parse(text)
    assert expression.roll(scripted(*faces)).total == total
    assert str(expression) == shown
    assert expression.total(scripted(*faces)) == total
    assert parse(shown) == expression
    assert not expression.label


@pytest.mark.parametrize(
    "case", json.loads((CASES / "dice.json").read_text()), ids=lambda case: case["kind"]
)
def test_dice_as_other_rollers_take_them(case):
    expression = parse(case["expression"])
    least, greatest = expression.total(lambda _: 1), expression.total(lambda sides: sides)
    assert {"min": least, "max": greatest} == case["expected"]


@pytest.mark.parametrize(
    ("text", "dice", "label"),
    [
        ("1d20+4 Sneak past", "1d20+4", "Sneak past"),
        ("1d20 kick the door", "1d20", "kick the door"),
        ("1d20+4 dex", "1d20+4", "dex"),
        ("1d20 xenobiology", "1d20", "xenobiology"),
        ("1d20 keep watch", "1d20", "keep watch"),
        ("1d20+1 2nd shot at door 3", "1d20+1", "2nd shot at door 3"),
        ("1d20+5 with the +1 sword", "1d20+5", "with the +1 sword"),
        ("1d20 - stealth", "1d20", "stealth"),
        ("1d20+2 (stealth)", "1d20+2", "stealth"),
        ("1d20+2 # sword +1", "1d20+2", "sword +1"),
        ("[attack] d20+2", "1d20+2", "attack"),
        ("Stealth: d20+2", "1d20+2", "Stealth"),
        ("1d8 [laser] + 1d4[burn]", "1d8+1d4", "laser, burn"),
        ("1d8 laser + 1d4 slow burn + 2", "1d8+1d4+2", "laser, slow burn"),
        ("3d6 x 10 credits", "3d6 × 10", "credits"),
        ("/r 1d20+2", "1d20+2", ""),
        ("!roll d20 Zoë's go", "1d20", "Zoë's go"),
        ("roll 2d6", "2d6", ""),
        ("[[2d6+1]] reaction", "2d6+1", "reaction"),
    ],
)
def test_words_beside_the_dice_are_a_label(text, dice, label):
    expression = parse(text)
    assert (str(expression), expression.label) == (dice, label)


def test_dice_that_are_stored_take_no_label_and_can_be_read_again():
    assert str(parse_unlabelled("2 * (d6+1)")) == "(1d6+1) × 2"
    with pytest.raises(Refusal, match="“fire” can't be read"):
        parse_unlabelled("1d6 fire")
    with pytest.raises(Refusal, match="200 characters"):
        parse_unlabelled("+".join(["d6"] * 60))


def test_the_working_shows_each_face_and_the_rounding():
    rolled = parse("(3d6dl1 + 1d4)/2 - 1").roll(scripted(5, 1, 4, 2))
    assert str(rolled) == "(3d6kh2 (5, 1 dropped, 4) + 1d4 (2)) ÷ 2 rounded down − 1"
    assert rolled.total == 4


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
        ("2d6+1/2", "in brackets"),
        ("(60d6+1)/2+(41d6+1)", "At most 100 dice"),
        ("99999999999999999999d6 x 2", "At most 100 dice"),
        ("1d6" + "*999999" * 4, "too large"),
        ("2d6dl2", "leave at least 1"),
        ("1d6/0", "Divide by a number from 1"),
        ("6/1d6", "Divide by a number from 1"),
        ("1d6*1d6", "not by other dice"),
        ("(1d6+1", "isn't closed"),
        ("1d6*1.5", "“.5” can't be read"),
        ("3d6!", "“!” can't be read"),
        ("4d6r1", "“r1” can't be read"),
        ("4d6 reroll 1s", "can't be read"),
        ("5d10 >7", "can't be read"),
        ("1d20 1d6", "can't be read"),
        ("1d20 and 1d6", "can't be read"),
        ("1d20 stealth +2", "part of the roll"),
        ("/gmroll 1d20", "In secret"),
        ("1d20 a\x00b", "control character"),
        ("/r", "Type some dice"),
        ("1d6+", "can't be read"),
        ("  ", "Type some dice"),
        ("1+" * 100 + "1", "200 characters"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse(text)


PIECES = [*"0126dkhlx+-−% ²()/[]#", "d6", "2d6", "(1d4+1)", "*2", "/2", " fire"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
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
