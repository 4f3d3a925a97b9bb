import pytest
from django.urls import reverse

from campaigns.actions import characters, rolls
from campaigns.actions.undo import undo
from campaigns.exchange import character_file, sheet_formats
from campaigns.presenters.sheet import present_sheet, tell_terms
from rules.engine.attempts import Situation, talents
from rules.engine.sheet import defense, numbers

from ...helpers import fresh, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def grant(table, character, **typed):
    return table.client.post(reverse("character_grants", args=[character.uid]), typed, follow=True)


def test_an_adjustment_is_a_term_with_its_reason(table, rook):
    grant(table, rook, adjusts="toughness", amount="2", reason="Cyborg arm")
    grant(table, rook, adjusts="acuity", amount="−1", reason="One eye")
    sheet = grant(table, rook, adjusts="max_hp", amount="3", reason="Idol")
    kit = fresh(rook).kit
    assert tell_terms(numbers(kit).max_hp) == "Warrior 7, Toughness (Cyborg arm) +2§, Idol +3§"
    assert (numbers(kit).melee.value, numbers(kit).ranged.value) == (9, 7)
    assert defense(kit, "conventional").value == 4 - 0 - 2 - 1
    assert "Toughness (Cyborg arm) +2 table's own" in text_of(sheet)


def test_hit_points_never_go_below_one(table, rook):
    grant(table, rook, adjusts="max_hp", amount="-50", reason="Curse")
    assert fresh(rook).max_hp == 1


def test_a_written_ability_rolls_and_one_from_the_rules_works_as_usual(table, rook):
    grant(table, rook, talent="", name="Ghost Step", effect="Walk through a wall.", reason="Died")
    grant(table, rook, talent="screen", reason="Idol")
    screen, ghost_step = sorted((each.slug for each in talents(fresh(rook).build)), reverse=True)
    roll = rolls.roll_attempt(table.referee, rook, ghost_step, Situation(), d20s=[13])
    assert (roll.lines[0]["total"], roll.lines[0]["consequence"]) == (20, "Walk through a wall.")
    rolls.roll_attempt(table.referee, rook, screen, Situation(), d20s=[13])
    assert defense(fresh(rook).kit, "conventional", way="ranged").value == 0 - 4
    grant(table, rook, take_back=fresh(rook).grants[1]["key"])
    assert fresh(rook).effects == []


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"adjusts": "max_hp", "amount": "2"}, "Give a reason"),
        ({"adjusts": "max_hp", "amount": "0", "reason": "A"}, "Use a number such as"),
        ({"talent": "", "reason": "A"}, "Either choose one"),
        ({"talent": "screen", "name": "Mine", "reason": "A"}, "Either choose one"),
    ],
)
def test_a_mistake_grants_nothing(table, rook, typed, words):
    assert words in text_of(grant(table, rook, **typed))
    assert fresh(rook).grants == []


def test_a_grant_is_copied_exported_printed_and_undone(table, rook):
    grant(table, rook, adjusts="max_hp", amount="3", reason="Idol")
    [read] = character_file.from_data(character_file.write(fresh(rook))).characters
    assert characters.copy_character(table.referee, rook).max_hp == 10
    text = sheet_formats.write(present_sheet(read.kit()), "md").decode()
    assert "**Hit points 10**" in text
    assert "§ The table's own: +3 maximum hit points (Idol)." in text
    undo(table.referee, table.campaign.changes.latest("id"))
    assert fresh(rook).max_hp == 7
