"""Dice, tables and stat lines, typed into the pages that take them."""

import re

import pytest
from django.urls import reverse

from ..helpers import form_data, text_of
from .test_api import Api


def test_a_conversion_shows_its_words_until_it_is_saved(table):
    client, url = table.client, reverse("monster_new", args=[table.campaign.uid])
    line = "HD 3\nAC 5[14]\nAtk claw x2 (2-16), <b>bite (1d4)\nMV 120' (40')\nML 9"
    converted = client.post(url, {"line": line})
    nameless = client.post(url, form_data(converted, "bab"))
    assert "Type a name" in text_of(nameless)
    for text in map(text_of, (converted, nameless)):
        assert "Defense 0 AC 5[14] Hit points 3d6 HD 3 BAB +9 HD 3" in text
        assert "Attacks a round 3 Atk claw x2 (2-16), <b>bite (1d4)" in text
        assert "Damage 2d8 claw x2 (2-16) We took “2-16” to be 2d8." in text
        assert "Not used: ML 9" in text
    client.post(url, form_data(nameless, "bab") | {"name": "Slag Ape"})
    ape = table.campaign.monsters.get().monster
    assert (ape.damage, ape.attacks, ape.move) == ("2d8", 3, 12)
    assert "bite (1d4)" in ape.notes


def test_words_are_not_dropped_from_a_monsters_damage(table):
    client, url = table.client, reverse("monster_new", args=[table.campaign.uid])
    sent = form_data(client.get(url), "bab") | {"name": "Imp", "damage": "1d6 fire"}
    assert "“fire” can't be read as dice" in text_of(client.post(url, sent))


@pytest.mark.parametrize(("label", "headline"), [("", "sneak past"), ("Stealth", "Stealth")])
def test_words_after_the_dice_head_the_roll(table, label, headline):
    client = table.client
    sent = {"expression": "/r 1d20+4 sneak past", "faces": "9", "label": label}
    client.post(reverse("rolls", args=[table.campaign.uid]), sent)
    [line] = table.campaign.rolls.get().lines
    assert (line["headline"], line["total"]) == (headline, 13)


def test_a_2d6_table_shows_its_dice_and_odds_and_takes_real_dice(table):
    own = table.own_table("Reaction", "2-6 Hostile", "7 Unsure", "8-12 Calm")
    client, url = table.client, reverse("campaign_tools", args=[table.campaign.uid])
    text = text_of(client.get(url, follow=True))
    assert "Rolled on 2d6" in text
    assert re.search("7: Unsure ?17%", text)
    client.post(url, {"tool": own.uid, "roll": "", "faces": "3 4"})
    [line] = table.campaign.rolls.get().lines
    assert (line["working"], line["consequence"]) == ("2d6 (3 typed, 4 typed)", "Unsure")


def test_the_api_takes_dice_as_the_tray_does(table):
    sent = {"dice": "2*(1d8 [laser] + 1)", "faces": [5]}
    answer = Api(table.referee)("POST", f"/campaigns/{table.campaign.uid}/rolls", sent)
    [line] = answer.json()["lines"]
    assert (line["headline"], line["total"]) == ("laser", 12)
