from fractions import Fraction

import pytest

from rules.engine import book, tools
from rules.engine.dice import TableDice
from rules.engine.refusal import Refusal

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


def numbered(numbers, mark=" "):
    return [f"{number}{mark}Room {number}" for number in numbers]


D66 = [10 * tens + ones for tens in range(1, 7) for ones in range(1, 7)]
REACTION = ["2 Attacks", "3-5 Hostile", "6-8 Unsure", "9-11 Calm", "12 Friendly"]


@pytest.mark.parametrize(
    ("lines", "die", "faces", "result", "text", "chance"),
    [
        (numbered(range(2, 13)), "2d6", (3, 4), 7, "Room 7", Fraction(6, 36)),
        (numbered(range(2, 13), ". "), "2d6", (6, 6), 12, "Room 12", Fraction(1, 36)),
        (REACTION, "2d6", (1, 5), 6, "Unsure", Fraction(16, 36)),
        (["2d6 Reaction", *REACTION], "2d6", (1, 1), 2, "Attacks", Fraction(1, 36)),
        (numbered(range(3, 19), "\t"), "3d6", (1, 3, 6), 10, "Room 10", Fraction(27, 216)),
        (numbered(range(2, 9), " - "), "2d4", (1, 4), 5, "Room 5", Fraction(4, 16)),
        (numbered(D66), "d66", (3, 5), 35, "Room 35", Fraction(1, 36)),
        (["11-26 Dust", "31—66 Ice"], "d66", (2, 6), 26, "Dust", Fraction(12, 36)),
        (["01-95 Dust", "96-00 Ice"], "d100", (100,), 100, "Ice", Fraction(5, 100)),
        (["00-09 Dust", "10-99 Ice"], "d100", (100,), 0, "Dust", Fraction(10, 100)),
        (["1-9 Dust", "0 Ice"], "d10", (10,), 10, "Ice", Fraction(1, 10)),
        (
            ["| d4 | Find |", "|---|---|", "| 1-3 | Dust |", "| 4 | Ice |"],
            *("d4", (4,), 4, "Ice", Fraction(1, 4)),
        ),
        (
            [
                "| 2d6 | Mood |",
                "|---|---|",
                "| 6 or less | bad |",
                "| 7-9 | meh |",
                "| 10+ | good |",
            ],
            *("2d6", (6, 5), 11, "good", Fraction(6, 36)),
        ),
        (["3 or less: flee", "4-18: stand"], "3d6", (1, 1, 1), 3, "flee", Fraction(1, 216)),
        (["d20 Find", "1-10 Dust", "11+ Ice"], "d20", (19,), 19, "Ice", Fraction(1, 2)),
        (["- Dust", "- Ice"], "d2", (2,), 2, "Ice", Fraction(1, 2)),
    ],
)
def test_a_tables_numbers_say_which_dice_it_takes(lines, die, faces, result, text, chance):
    table = tools.read_table("Finds", lines)
    [line] = table.roll(scripted(*faces))
    assert (table.die, line.total, line.consequence) == (die, result, text)
    assert line.working.startswith(f"{die} (")
    assert [odds for row, odds in table.odds() if row.endswith(f": {text}")] == [chance]
    assert sum(odds for _, odds in table.odds()) == 1


def test_the_odds_name_each_rows_own_numbers():
    table = tools.read_table("Reaction", REACTION)
    assert [span for span, _, _ in table.ranges()] == ["2", "3–5", "6–8", "9–11", "12"]


@pytest.mark.parametrize(
    ("lines", "typed", "working"),
    [
        (REACTION, [3, 4], "2d6 (3 typed, 4 typed)"),
        (numbered(D66), [3, 5], "d66 (3 typed, 5 typed)"),
        (numbered(D66), [35], "d66 (3 typed, 5 typed)"),
        (["01-95 Dust", "96-00 Ice"], [0], "d100 (100 typed)"),
    ],
)
def test_real_dice_on_a_table(lines, typed, working):
    [line] = tools.read_table("Finds", lines).roll(TableDice(typed, scripted()))
    assert line.working == working


def test_a_total_is_not_taken_for_one_of_two_dice():
    with pytest.raises(Refusal, match="each die of the 2d6"):
        tools.read_table("Reaction", REACTION).roll(TableDice([5], scripted(1)))


@pytest.mark.parametrize(
    "lines",
    [
        ["2 laser pistols", "A medkit", "3 flares"],
        ["1 medkit", "2 laser pistols", "Rope"],
        ["1 medkit", "2 laser pistols", "3 flares"],
        ["1 medkit", "5 flares", "2 laser pistols"],
        ["2 laser pistols", "3 flares", "4 rations", "5 cells", "6 stims"],
        ["1d6 rats", "1 medkit", "2 laser pistols"],
        # Release 0.2 stored these, so they can't be refused for their gaps.
        ["2. Rats", "3. Bats", "5. Cats"],
        ["2-4 rats", "Bats"],
        ["1—3 Rats", "5 Bats"],
    ],
)
def test_an_unnumbered_list_keeps_its_numbers_and_says_so(lines):
    table = tools.read_table("Loot", lines)
    assert table.table.rows == tuple((1, line) for line in lines)
    assert "a number that begins one is part of its result" in table.how_to_roll


@pytest.mark.parametrize(
    "lines", [["1 rats", "2 bats"], ["1 Dust", "2 Bats"], ["1. ice", "2. bats"]]
)
def test_numbers_that_count_nothing_are_rolls(lines):
    assert tools.read_rows(lines)[1][1].lower() == "bats"


def test_a_gap_in_a_2d6_table_is_named():
    with pytest.raises(Refusal, match="line 2 should run from 6"):
        tools.read_rows(["2-5 Dust", "7-12 Ice"])
