from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import adjustments, characters, levels
from rules.engine.refusal import Refusal

from ..factories import CRUSADER, MAGE, WARRIOR
from ..helpers import Table, client_for, form_data, fresh, text_of


def test_levels_come_with_two_and_five_successes(table):
    rook = table.add("Mara", "Rook")
    waiting = []
    for _ in range(5):
        table.play(rook)
        waiting.append(level := fresh(rook).waiting_level(table.campaign.rules))
        if level:
            levels.take_level(table.referee, rook, level)
    assert waiting == [None, 2, None, None, 3]


def test_an_unearned_level_is_refused(table):
    rook = table.add("Mara", "Rook")
    page = table.client.post(reverse("character_level", args=[rook.uid, 2]), follow=True)
    assert "hasn't earned level 2" in text_of(page)
    with pytest.raises(Refusal, match="hasn't earned level 2"):
        levels.take_level(table.referee, rook, 2)


def test_levelling_up_shows_what_changes_and_asks_for_the_new_choices(table):
    mage = table.add("Zoë", "Ilsa", replace(MAGE, level=2, powers=("screen", "allure")))
    adjustments.adjust(table.referee, mage, {"adventures": 5}, "Earlier play")
    url, client = reverse("character_level", args=[mage.uid, 3]), client_for(table.holder("Zoë"))
    page = client.get(url)
    assert page.context["changes"] == [
        ("Level", "2", "3"),
        ("Hit points", "10", "15"),
        ("Risk of breaking", "20%", "25%"),
    ]
    refused = client.post(url, {"powers-a": "telekinesis"})
    assert "List B powers: choose 1." in text_of(refused)
    client.post(url, form_data(refused, "powers-a") | {"powers-b": "levitate"})
    assert (fresh(mage).level, fresh(mage).powers) == (
        3,
        ["screen", "allure", "telekinesis", "levitate"],
    )


def test_picks_lost_with_a_level_are_offered_again(table):
    mage = table.add("Zoë", "Ilsa", MAGE)
    adjustments.adjust(table.referee, mage, {"level": 2, "adventures": 5}, "Drained")
    assert fresh(mage).powers == ["screen", "mental-blast"]
    shown = form_data(table.client.get(reverse("character_level", args=[mage.uid, 3])), "powers-a")
    assert (shown["powers-a"], shown["powers-b"]) == (["allure"], ["panic"])


def test_a_crusader_swaps_abilities_between_adventures_only(table):
    anselm, theo = table.add("Theo", "Anselm", CRUSADER), table.holder("Theo")
    swapped = replace(CRUSADER, abilities=("cure-wounds", "detect-evil"))
    session = table.play(anselm, outcome="continues")
    with pytest.raises(Refusal, match="between adventures"):
        characters.edit_character(theo, anselm, swapped)
    table.play(anselm, adventure=session.adventure.uid)
    assert characters.edit_character(theo, anselm, swapped).build == swapped


def test_a_player_keeps_their_powers_but_can_still_edit_the_rest(table):
    mage, zoe = table.add("Zoë", "Ilsa Varn", MAGE), table.holder("Zoë")
    table.play(mage)
    with pytest.raises(Refusal, match="The referee can change it"):
        characters.edit_character(zoe, mage, replace(MAGE, powers=(*MAGE.powers[:3], "levitate")))
    url, client = reverse("character_edit", args=[mage.uid]), client_for(zoe)
    client.post(url, form_data(client.get(url), "level") | {"name": "Ilsa", "save": ""})
    assert fresh(mage).build == replace(MAGE, name="Ilsa")


def test_an_off_book_build_needs_the_referee_and_is_marked(table):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    odd = replace(WARRIOR, powers=("panic",), off_book=True)
    with pytest.raises(Refusal, match="isn't legal"):
        characters.edit_character(mara, rook, odd)
    adjustments.adjust(table.referee, rook, {"off_book": True}, "")
    url, client = reverse("character_edit", args=[rook.uid]), client_for(mara)
    page = client.post(
        url, form_data(client.get(url), "level") | {"powers": "panic", "save": ""}, follow=True
    )
    assert fresh(rook).build == odd
    assert "Warrior 1 · off-book" in text_of(page)
    assert "off-book" in text_of(client.get(table.campaign.get_absolute_url()))
    with pytest.raises(Refusal, match="Edit the character first"):
        adjustments.adjust(table.referee, rook, {"off_book": False}, "")
    elsewhere = Table()
    elsewhere.seat("Mara").holders.add(mara)
    with pytest.raises(Refusal, match="only a referee can bring in"):
        characters.bring_to_campaign(
            mara, characters.copy_character(mara, rook), elsewhere.seat("Mara")
        )


def test_a_ready_made_character_fills_the_builder(db, client):
    page = client.post("/build/", {"roll": "echo-in-amber"}, follow=True)
    page = client.post("/build/", form_data(page, "level") | {"save": ""}, follow=True)
    assert "Echo-in-Amber Talosi (Mentalist) · Mind Mage 1" in text_of(page)
