"""Rolled names and quirks avoid those in use. Dice that always show 1 would otherwise repeat."""

from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import characters, checks, profile
from rules.engine import book, generator

from ..factories import WARRIOR, PersonFactory
from ..helpers import client_for, form_data, scripted


def ones(sides):
    return 1


@pytest.fixture
def few_names(monkeypatch):
    names = replace(book.NAMES, given=("Imre", "Juno"), family=("Grell", "Voss"))
    monkeypatch.setattr(book, "NAMES", names)


def test_150_names_share_no_half():
    names = []
    for _ in range(150):
        names.append(generator.roll_name(ones, names))
    assert len({half for name in names for half in name.split()}) == 300


def test_whole_names_stay_fresh_after_the_halves_run_out(few_names):
    names = []
    for _ in range(5):
        names.append(generator.roll_name(ones, names))
    assert names == ["Imre Grell", "Juno Voss", "Imre Voss", "Juno Grell", "Imre Grell"]


def test_typed_names_count_in_any_case_and_order(few_names):
    assert generator.roll_name(ones, ["Deacon GRELL", "old imre"]) == "Juno Voss"


def names_rolled(client, url, roll):
    """Roll from an empty builder several times, since these dice are fair."""
    pages = (client.post(url, {"roll": roll, "name": ""}, follow=True) for _ in range(4))
    return {form_data(page, "level")["name"][0] for page in pages}


@pytest.mark.parametrize("roll", ["name", "rest", "all"])
def test_the_builder_avoids_the_names_of_a_campaigns_characters_and_players(table, few_names, roll):
    table.add("Imre", "Captain Grell")
    url = reverse("player_build", args=[table.seat("Theo").uid])
    assert names_rolled(table.client, url, roll) == {"Juno Voss"}


def test_outside_a_campaign_the_builder_avoids_only_ones_own_characters(db, few_names):
    mara = PersonFactory()
    characters.create_character(mara, replace(WARRIOR, name="Imre Grell"))
    characters.create_character(PersonFactory(), replace(WARRIOR, name="Juno Voss"))
    assert names_rolled(client_for(mara), "/build/", "name") == {"Juno Voss"}


def break_together(table, *cast):
    dice = scripted(*[20, 1, 1] * len(cast))  # the check, the rest and the quirk
    return [
        check.quirk for check in checks.roll_checks(table.referee, table.play(*cast), dice=dice)
    ]


def test_quirks_avoid_each_other_and_those_written_on_a_sheet(table):
    rook, quill, pim = (table.add(name, f"{name}'s") for name in ("Mara", "Theo", "Ana"))
    profile.edit_profile(table.referee, pim, {"own_quirks": ["Counts the doors"]})
    assert break_together(table, rook, quill) == ["hums in airlocks", "names every robot"]
    assert break_together(table, pim) == ["sleeps in a sealed helmet"]


def test_a_short_table_repeats_evenly_once_it_has_run_out(table):
    table.house_rules(quirk_table=["hums", "paces"])
    cast = [table.add(name, f"{name}'s") for name in ("Mara", "Theo", "Ana", "Ben")]
    assert break_together(table, *cast) == ["hums", "paces", "hums", "paces"]


def test_one_click_replacements_get_different_names(table):
    seats = [table.seat(name) for name in ("Mara", "Theo")] * 3
    rolled = [characters.roll_character(table.referee, player=seat, dice=ones) for seat in seats]
    assert len({half for character in rolled for half in character.name.split()}) == 12
