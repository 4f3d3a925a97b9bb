import pytest

from rules.engine import book
from rules.engine.dice import is_meant_as_dice
from rules.engine.table_results import Met, RolledThrough, monsters_in, wandering_under
from rules.engine.tools import read_table

from ..helpers import scripted
from ..packs import compiled, pack


def roll(result, *faces):
    [line] = RolledThrough(read_table("Test", [f"1-6. {result}"])).roll(scripted(1, *faces))
    return line


@pytest.mark.parametrize(
    ("result", "faces", "told"),
    [
        ("1d6 Sand Rat", [4], "4 Sand Rats"),
        ("1d6 sand rats, hungry", [1], "1 Sand Rat, hungry"),
        ("2d4+1 Crater Man and d3 Space Witch", [1, 2, 2], "4 Crater Men and 2 Space Witches"),
        ("1d4 Sand Rat nests", [3], "3 Sand Rat nests"),
        ("1d6 x 10 credits, or 1d4-1 flasks", [5, 1], "50 credits, or 0 flasks"),
        ("1d6 - 2 of them asleep", [5], "5 - 2 of them asleep"),
        ("R2d2 on Deck D4, with 1d0 friends", [], "R2d2 on Deck D4, with 1d0 friends"),
    ],
)
def test_dice_in_a_result_are_rolled(result, faces, told):
    assert roll(result, *faces).consequence == told


def test_the_working_and_the_dice_hold_both_rolls():
    line = roll("2d4 Fleshless", 3, 1)
    assert (line.working, line.total) == ("d6 (1), then 2d4 (3, 1)", 1)
    assert (line.faces, line.sides) == ((1, 3, 1), (6, 4, 4))


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("A Brain Lord and 3 mechans", [("Brain Lord", 1), ("Mechan", 3)]),
        ("4 very hungry sand-rats", [("Sand Rat", 4)]),
        ("Two Utani apemen, then a pair of Demons", [("Utani Ape-man", 2), ("Demon", 2)]),
        ("Fleshless x 3 and Mooniacs (2)", [("Fleshless", 3), ("Mooniac", 2)]),
        ("A 30 ft Demon", [("Demon", 1)]),
        ("240 credits and Zutharians", [("Zutharian", 1)]),
        ("2 Sand Rat Kings and a Sand Rat", [("Sand Rat King", 2), ("Sand Rat", 1)]),
        ("3 harpies", [("Harpy", 3)]),
        ("1 Mooniac, and 2 Mooniacs behind", [("Mooniac", 3)]),
        ("0 Sand Rats, −1 Mooniacs and no Demons", []),
        ("A mechanic's demonstration", []),
        ("5000 Mooniacs", [("Mooniac", 200)]),
    ],
)
def test_monsters_are_found_with_their_numbers(text, met):
    assert monsters_in(text, ["Sand Rat King", "Harpy"]) == [Met(*each) for each in met]


def test_every_wandering_result_brings_monsters_on_a_d20():
    rows = book.WANDERING.rows
    assert sum(faces for faces, _ in rows) == 20
    for _, result in rows:
        assert len(monsters_in(roll(result, 1, 1).consequence)) == 1 + result.count(" and ")


@pytest.mark.parametrize(
    "text", ["d20", "2 d6", "5+1d6", "(2d6+1) x 10", "/r 5", "roll 2d6", "Luck: d%", "2d", "2d+1"]
)
def test_what_is_meant_as_dice(text):
    assert is_meant_as_dice(text)


@pytest.mark.parametrize(
    "text", ["3 doors", "3d printer", "door 4", "d20s are cursed", "roll 2 more", "Room: 4", "2+2"]
)
def test_what_only_begins_like_dice(text):
    assert not is_meant_as_dice(text)


def test_the_wandering_table_follows_a_packs_names_and_leaves_out_what_it_hides():
    names = [{"slug": "sand-rat", "name": "Bilge Imp"}, {"slug": "shadow-beast", "name": "Umbra"}]
    table = wandering_under(compiled(pack(monsters=names, hide=["fleshless"])))
    texts = [text for _, text in table.rows]
    assert {"1d6 Bilge Imps", "An Umbra", "1d6 Mooniacs"} <= set(texts)
    assert (len(texts), "Fleshless" in " ".join(texts)) == (12, False)
