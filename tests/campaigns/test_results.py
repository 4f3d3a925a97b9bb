"""What a sheet says of the roll just made."""

import datetime
from dataclasses import replace

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Roll

from ..factories import CRUSADER, MAGE, WARRIOR
from ..helpers import form_data, text_of


def roll(client, character, route="character_roll", **sent):
    return client.post(reverse(route, args=[character.uid]), sent, follow=True)


def rifle_of(character):
    return f"attack-{character.items.get(slug='laser-rifle').uid}"


def badges(page):
    return [(badge.text, badge.is_die) for badge in page.context["result"].badges]


def test_the_badge_is_the_die_and_the_verdict_names_the_target(table):
    rook = table.add("Mara", "Rook")
    sent = {"attempt": rifle_of(rook), "d20s": "13", "other_faces": "4"}
    page = roll(table.client, rook, monster="demon", **sent)
    assert badges(page) == [("13", True)]
    assert "Laser rifle hits the Demon 4 damage: 1d6 (4 typed) 13 + 7 = 20" in text_of(page)
    stored = Roll.objects.get().lines[0]
    assert set(stored) == {
        "headline",
        "total",
        "verdict",
        "working",
        "consequence",
        "amount",
        "faces",
        "sides",
    }


def test_with_no_target_none_is_made_up(table):
    rook = table.add("Mara", "Rook")
    page = roll(table.client, rook, attempt=rifle_of(rook), d20s="2")
    assert page.context["result"].headline == "Laser rifle misses"
    assert "with no target's Def counted" in text_of(page)


@pytest.mark.parametrize(
    ("attempt", "headline", "arithmetic"),
    [
        ("banish", "Banish fails against the Demon", "3 − 2 = 1"),
        ("cure-wounds", "Cure Wounds fails", "3 + 3 = 6"),
    ],
)
def test_only_what_is_aimed_names_the_target(table, attempt, headline, arithmetic):
    anselm = table.add("Theo", "Anselm", CRUSADER)
    page = roll(table.client, anselm, attempt=attempt, monster="demon", modifier="-5", d20s="3")
    result = page.context["result"]
    assert (result.headline, result.arithmetic) == (headline, arithmetic)


def test_several_attacks_are_told_by_one_that_hit(table):
    rook = table.add("Mara", "Rook", replace(WARRIOR, level=3))
    page = roll(table.client, rook, attempt=rifle_of(rook), d20s="1 15 2", other_faces="6")
    assert "1 miss 15 hit 2 miss Laser rifle hits 1 hit, 6 damage in all Each die + 10" in text_of(
        page
    )


@pytest.mark.parametrize(
    ("dice", "faces", "badge"),
    [("d20", "7", ("7", True)), ("d20+4", "20", ("24", False)), ("2d6", "6 5", ("11", False))],
)
def test_a_sum_is_not_drawn_as_a_die(table, dice, faces, badge):
    rook = table.add("Mara", "Rook")
    assert badges(roll(table.client, rook, "character_dice", expression=dice, faces=faces)) == [
        badge
    ]


def test_without_scripts_a_result_shows_once_and_stays_out_of_the_session(table):
    client, rook = table.client, table.add("Mara", "Rook")
    before = dict(client.session)
    page = roll(client, rook, attempt=rifle_of(rook), d20s="2")
    assert "2 Laser rifle misses 2 + 8 = 10 · Details Rolled at" in text_of(page)
    assert 'class="result"' not in client.get(rook.get_absolute_url()).text
    assert dict(client.session) == before


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_a_roll_that_is_sent_again_shows_the_first_result_with_its_age(table, headers):
    client, rook = table.client, table.add("Mara", "Rook")
    url, sent = reverse("character_roll", args=[rook.uid]), {"attempt": "military", "key": "once"}
    client.post(url, sent, headers=headers, follow=True)
    Roll.objects.update(created=timezone.now() - datetime.timedelta(minutes=2))
    result = client.post(url, sent, headers=headers, follow=True).context["result"]
    assert (result.uid, result.seconds_old // 60) == (Roll.objects.get().uid, 2)


def test_a_power_is_prepared_with_one_tap_and_only_that_once(table):
    client, ilsa = table.client, table.add("Zoë", "Ilsa", MAGE)
    page = roll(client, ilsa, prepare="mental-blast", monster="demon", other_faces="3")
    assert badges(page) == [("✓", False)]
    assert "Mental Blast works against the Demon 4 damage" in text_of(page)
    assert "prepared" not in form_data(page, "d20s")
    assert 'id="prepare-mental-blast"' in page.text
    anselm = table.add("Theo", "Anselm", CRUSADER)
    assert 'name="prepare"' not in client.get(anselm.get_absolute_url()).text
