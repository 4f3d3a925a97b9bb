"""What the builder tells a newcomer: what each option is, what it changes, and what is closed."""

import re

import pytest
from django.urls import reverse

from rules.engine import book
from rules.engine.build import CATALOG

from ..helpers import client_for, form_data, text_of
from .test_builder import step

pytestmark = pytest.mark.django_db


def steps_of(page):
    return {each.key: each for each in page.context["steps"]}


def option_of(page, key, value):
    return next(option for option in steps_of(page)[key].options if option.value == value)


def shifts(page, key, value):
    found = option_of(page, key, value).outcome.shifts
    return {shift.label: (shift.before, shift.after, shift.is_better) for shift in found}


def test_every_choice_has_an_icon_and_a_line_of_fiction():
    entries = [entry for table in (*CATALOG.values(), book.RANKS) for entry in table.values()]
    assert [entry.slug for entry in entries if not (entry.icon and entry.fiction)] == []


def test_the_api_gives_neither_icons_nor_fiction(client):
    tables = client.get("/api/v1/rules").json()
    keys = {key for table in tables.values() for entry in table for key in entry}
    assert "hit_points" in keys
    assert not keys & {"icon", "fiction"}


def test_an_archetype_says_what_it_would_change_in_this_build(client):
    page = step(client, archetype="militant", character_class="warrior", level=2)
    assert shifts(page, "archetype", "mentalist") == {
        "Hit points": ("16", "12", False),
        "Melee": ("+9", "+7", False),
        "Ranged": ("+8", "+9", True),
        "Defense": ("+4", "+3", True),
    }
    assert shifts(page, "archetype", "militant") == {}
    assert "Hit points 16 → 12" in text_of(page)


def test_a_level_says_what_it_would_change(client):
    page = step(client, archetype="human", character_class="crusader")
    assert shifts(page, "level", "3") == {
        "Hit points": ("6", "18", True),
        "To hit": ("+6", "+7", True),
        "Power rolls": ("+6", "+7", True),
        "Powers or abilities": ("", "2", True),
    }


def test_an_option_says_what_it_would_drop(client):
    step(client, archetype="human", bonus="acuity", character_class="mind-mage", level=2)
    page = step(client, **{"powers-a": ["allure", "screen"]})
    assert option_of(page, "level", "1").outcome.drops == "Screen"
    assert option_of(page, "powers-a", "telekinesis").outcome.drops == "Screen"
    assert "Drops Acuity, Mind Mage, Allure and Screen." in text_of(page)


def test_armor_is_judged_by_the_house_rules(table):
    table.house_rules(armor=-4, armor_matched=-6)
    url = reverse("player_build", args=[table.seat("Mara").uid])
    page = step(table.client, url, character_class="warrior")
    assert shifts(page, "armor", "sonic-armor") == {
        "Laser and conventional Defense": ("+4", "0", True),
        "Sonic Defense": ("+4", "−2", True),
    }


def test_a_forecast_counts_what_the_character_carries(table):
    rook = table.add("Mara", "Rook")
    rook.items.filter(slug=rook.armor).update(defense=-5)
    page = table.client.get(reverse("character_edit", args=[rook.uid]))
    other = next(slug for slug in book.ARMORS if slug != rook.armor)
    assert [is_better for *_, is_better in shifts(page, "armor", other).values()] == [False] * 3


def test_what_a_higher_level_opens_is_shown_with_the_way_there(client):
    page = step(client, archetype="human", character_class="mind-mage")
    assert "Chameleon, Levitate and Panic. A Mind Mage has none until level 3." in text_of(page)
    page = step(client, switch_level=3)
    assert option_of(page, "powers-b", "chameleon").name == "Chameleon"


def test_gear_that_a_class_lacks_is_shown_with_the_way_to_it(client):
    page = step(client, archetype="mentalist", character_class="mind-mage")
    assert "Mirror mail, Hush suit and Flak plate. A Mind Mage starts with" in text_of(page)
    fix = steps_of(page)["armor"].closed.fix
    shown = form_data(step(client, **{fix.name: fix.value}), "level")
    assert (shown["archetype"], shown["character_class"]) == (["mentalist"], ["warrior"])


def test_a_player_is_told_what_is_settled_or_unearned_and_offered_no_false_fix(table):
    rook = table.add("Mara", "Rook")
    table.play(rook)
    page = client_for(table.holder("Mara")).get(reverse("character_edit", args=[rook.uid]))
    text = text_of(page)
    assert "Crusader and Mind Mage. Settled now that they have played." in text
    assert "it takes 2 successful adventures, and Rook has 1." in text
    assert "Switch to" not in text


def test_only_finished_steps_fold(client):
    step(client, archetype="mentalist", character_class="mind-mage", level=2)
    page = step(client, **{"powers-a": ["allure"]})
    folds = re.findall(r'id="fold-([^"]+)"', page.content.decode())
    assert folds == ["archetype", "character_class", "level", "powers-b", "armor"]
    page = step(client, **{"powers-a": ["allure", "screen"]})
    assert steps_of(page)["powers-a"].folded == "Allure and Screen"


def test_a_campaigns_builder_and_its_question_keep_the_tabs(table):
    rook = table.add("Mara", "Rook")
    urls = (
        reverse("player_build", args=[rook.player.uid]),
        reverse("character_edit", args=[rook.uid]),
    )
    for url in urls:
        for page in (table.client.get(url), step(table.client, url, name="Pim", ask="reset")):
            assert b'aria-label="Campaign"' in page.content
    assert b'aria-label="Campaign"' not in table.client.get("/build/").content
