from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine import book, tools
from rules.engine.refusal import Refusal
from rules.engine.stat_line import convert

from ..helpers import scripted


def test_roll_a_d6_gives_the_33_percent_of_the_example():
    check = tools.RollAD6(level=1, characteristic=1, challenge=3)
    assert check.odds() == [("Reaches 6", Fraction(1, 3))]
    assert [check.roll(scripted(face))[0].verdict for face in (4, 5)] == ["failure", "success"]


@pytest.mark.parametrize(
    ("faces", "words", "ninths"),
    [
        ((3, 3), "routine", 4),
        ((2, 3), "come for", 2),
        ((3, 1), "mask off", 2),
        ((1, 2), "target", 1),
    ],
)
def test_urban_surprise(faces, words, ninths):
    meeting = tools.UrbanSurprise().roll(scripted(*faces))[0].consequence
    assert words in meeting
    assert dict(tools.UrbanSurprise().odds())[meeting] == Fraction(ninths, 9)


@pytest.mark.parametrize(
    ("skill", "shots", "attribute_shot", "pools"),
    [
        (0, 1, 0, [1]),
        (0, 1, 1, [2]),
        (3, 1, 1, [3]),
        (0, 3, 0, [2, 1, 1]),
        (2, 3, 1, [3, 2, 1]),
        (1, 3, 3, [2, 1, 2]),
    ],
)
def test_dice_pools(skill, shots, attribute_shot, pools):
    assert tools.DicePool(3, 0, skill, shots, attribute_shot).pools == pools


@pytest.mark.parametrize(
    ("faces", "result"),
    [
        ((2, 2, 1), "miss"),
        ((1, 2, 3), "exact"),
        ((2, 2, 2), "exact"),
        ((1, 2, 4), "hit"),
        ((3, 1, 3), "pair"),
        ((3, 3, 3), "triple"),
    ],
)
def test_dice_pool_results(faces, result):
    [line] = tools.DicePool(2, 4, 1, 1, 1).roll(scripted(*faces))
    assert line.consequence == book.TOOLS.pool[result]


def test_dice_pool_odds_for_2d6_against_7():
    chances = [chance * 36 for _, chance in tools.DicePool(3, 4, skill=1).odds()]
    assert chances == [15, 12, 3, 6]  # under; over; over with a pair; exactly


def test_the_relic():
    relic = tools.RandomTable(book.TOOLS.relic)
    powers = [relic.roll(scripted(face))[0].consequence.split()[0] for face in range(1, 21)]
    once_a_day = ["Interposing", "Forceful", "Grasping", "Clenched", "Crushing"]
    assert powers == ["Lay"] * 10 + ["Jarring"] * 5 + once_a_day
    assert [chance * 20 for _, chance in relic.odds()] == [10, 5, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (["Rats", "3 goblins"], ((1, "Rats"), (1, "3 goblins"))),
        (["1d6 rats", "2 bats"], ((1, "1d6 rats"), (1, "2 bats"))),
        (["1-4 Scrap", "5. Fuel", "6: 2 bats"], ((4, "Scrap"), (1, "Fuel"), (1, "2 bats"))),
        (["01–60 No", "61-00 Yes"], ((60, "No"), (40, "Yes"))),
    ],
)
def test_reading_a_table(lines, rows):
    assert tools.read_rows(lines) == rows


@pytest.mark.parametrize(
    "lines", [["1-4 a", "4-6 b"], ["1 a", "3 b"], ["1 a", "b"], ["1-5000 a"], ["2-6 a", "7 b"], []]
)
def test_a_table_with_a_gap_or_an_overlap_is_refused(lines):
    with pytest.raises(Refusal):
        tools.read_rows(lines)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "HD 2; AC 6[13]; Atk 1 claw (1d6); Move 9",
            {"defense": 1, "hit_points": "2d6", "bab": 8, "attack": "claw", "move": 9},
        ),
        (
            "Ghoul: HD 2; AC 6 [13]; Atk 2 claws (1d3), 1 bite (1d4); Move 9; Save 16; "
            "CL/XP 3/60; Special: touch attack, paralysis.",
            {"name": "Ghoul", "attacks": 3, "damage": "1d3", "notes": "touch attack, paralysis"},
        ),
        (
            "Wyrm\nHit Dice: 8+2\nArmor Class: −1 [20]\nAttacks: Bite (2d8)\nMove: 6 (Fly 24)",
            {"name": "Wyrm", "defense": -6, "hit_points": "8d6+2", "bab": 14, "flying": 24},
        ),
        (
            "hd 1-1, ac 7, atk weapon (1d6) or sling",
            {"defense": 2, "hit_points": "1d6-1", "attacks": 1},
        ),
        ("HD 1; AC 9; Atk spear (1); Move 6/15", {"attack": "weapon", "damage": "1", "flying": 15}),
        ("HD 1/2; AC 12", {"defense": 2, "hit_points": "1d3", "bab": 6}),
        ("HD 1d4 hp; AC 5[14]", {"defense": 0, "hit_points": "1d4", "bab": 6}),
        (
            "HD 3 (14 hp); AAC 14; Atk 2d6 slam",
            {"defense": 0, "bab": 9, "attacks": 1, "damage": "2d6"},
        ),
    ],
)
def test_converting_a_stat_line(line, expected):
    fields, _ = convert(line)
    assert {name: fields[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [("", "no HD"), ("HD 2", "no AC"), ("HD many; AC 5", "HD many"), ("HD 6-8; AC 5", "range")],
)
def test_a_stat_line_that_cannot_be_read_names_the_cause(line, cause):
    with pytest.raises(Refusal, match=cause):
        convert(line)


PIECES = [
    "HD",
    "AC",
    "Atk",
    "Move",
    "fly",
    " ",
    ";",
    "[",
    "]",
    "(",
    ")",
    "d",
    "-",
    "/",
    "2",
    "13",
    "٣",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_stat_line_converts_or_is_refused(line):
    try:
        fields, _ = convert(f"HD 1 {line}")
    except Refusal:
        return
    assert fields["attacks"] >= 1
