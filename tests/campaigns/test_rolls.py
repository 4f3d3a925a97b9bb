from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import effects, hit_points, rolls
from campaigns.models import Roll
from rules.engine.attempts import Situation
from rules.engine.dice import parse

from ..factories import CRUSADER, MAGE, WARRIOR
from ..helpers import client_for, form_data, fresh, scripted, text_of


@pytest.fixture
def anselm(table):
    return table.add("Theo", "Anselm", CRUSADER)


@pytest.fixture
def theo(table):
    return client_for(table.holder("Theo"))


def send(client, route, thing, **data):
    return client.post(reverse(route, args=[thing.uid]), data, follow=True)


def test_options_change_the_odds_without_rolling(theo, anselm):
    page = send(theo, "character_roll", anselm, monster="demon", modifier="−1")
    assert "Rolling modifier −1" in text_of(page)
    assert form_data(page, "d20s")["monster"] == ["demon"]
    assert "15%, 0% critical: BAB 7, Judgement +1, situation −1, Demon's Banish Def −5" in text_of(
        page
    )
    assert not Roll.objects.exists()


def test_typed_dice_are_marked_and_used_once(theo, anselm):
    page = send(
        theo,
        "character_roll",
        anselm,
        attempt="banish",
        monster="fleshless",
        d20s="15",
        other_faces="1, 2 3",
    )
    assert "d20 (15 typed)" in text_of(page)
    assert "They flee for 6 rounds: 3d6 (1 typed, 2 typed, 3 typed)" in text_of(page)
    assert Roll.objects.get().typed
    shown = form_data(page, "d20s")
    assert (shown["monster"], shown["d20s"]) == (["fleshless"], [""])


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"monster": "mooniac"}, "The Mooniac has no Banish Def"),
        ({"d20s": "21"}, "A d20 shows 1 to 20, not 21."),
        ({"d20s": "3 4"}, "Banish takes 1 action roll."),
        ({"d20s": "x"}, "“x” won't do"),
        ({"d20s": "20", "other_faces": "7"}, "A d6 shows 1 to 6, not 7."),
        ({"modifier": "lots"}, "Use a whole number from −99 to 99."),
        ({"attempt": "screen"}, "can't do that"),
    ],
)
def test_a_refused_roll_says_why_and_logs_nothing(theo, anselm, sent, message):
    page = send(theo, "character_roll", anselm, **{"attempt": "banish"} | sent)
    assert message in text_of(page)
    assert not Roll.objects.exists()


def test_a_healer_heals_a_friend_once_for_each_roll(table, theo, anselm):
    mage = table.add("Zoë", "Ilsa", MAGE)
    hit_points.change_hit_points(table.referee, mage, -12)
    page = send(theo, "character_roll", anselm, attempt="cure-wounds", d20s="20", other_faces="4")
    assert "Heal Ilsa" in text_of(page)
    assert "5 hit points of healing" in text_of(theo.get(anselm.get_absolute_url()))  # reloaded
    for _ in range(2):
        send(theo, "roll_heal", Roll.objects.get(), patient=mage.uid)
    assert fresh(mage).hp == 8
    assert "Heal Ilsa" not in text_of(theo.get(anselm.get_absolute_url()))


def test_a_target_is_either_a_monster_or_typed(theo, anselm):
    send(theo, "character_roll", anselm, defense="3")
    page = send(theo, "character_roll", anselm, defense="3", monster="space-dragon")
    assert "Space Dragon's Def −2" in text_of(page)
    page = send(theo, "character_roll", anselm, defense="1", monster="space-dragon")
    assert "target's Def +1" in text_of(page)
    assert form_data(page, "d20s")["monster"] == [""]


def test_secrecy_and_the_trays_dice_stay_as_they_were_left(table, anselm):
    client = table.client
    send(client, "character_dice", anselm, expression="3d6", secret="on")
    sheet = client.get(anselm.get_absolute_url())
    tray = form_data(sheet, "faces")
    assert (tray["expression"], tray["secret"]) == (["3d6"], ["on"])
    assert form_data(sheet, "d20s")["secret"] == form_data(sheet, "faces")["secret"] == ["on"]


@pytest.mark.parametrize(
    ("expression", "faces", "told"),
    [
        ("1d6 + -1", "4", "3 1d6−1 1d6 (4 typed) − 1"),
        ("D20", "9", "9 1d20 1d20 (9 typed)"),
        ("2d6−1", "1 2", "2 2d6−1 2d6 (1 typed, 2 typed) − 1"),
        ("1d6 x 10", "4", "40 1d6 × 10 1d6 (4 typed) × 10"),
    ],
)
def test_the_tray_takes_dice_as_people_write_them(theo, anselm, expression, faces, told):
    assert told in text_of(send(theo, "character_dice", anselm, expression=expression, faces=faces))


@pytest.mark.parametrize(
    "sent",
    [{"expression": text} for text in ("9999999d6", "1d0", "d", "")]
    + [{"expression": "2d6", "faces": faces} for faces in ("3", "3 4 5", "3 7")],
)
def test_the_tray_refuses_beside_the_field(theo, anselm, sent):
    page = send(theo, "character_dice", anselm, **sent)
    assert list(page.context["tray"].errors) == [list(sent)[-1]]
    assert not Roll.objects.exists()


def test_a_roll_tells_every_face(table):
    dice = scripted(6, 1, 3, 3)
    roll = rolls.roll_dice(
        table.referee, table.campaign, parse("4d6kh3+2"), label="Loot", dice=dice
    )
    told = [roll.lines[0][name] for name in ("total", "headline", "working")]
    assert told == [14, "Loot", "4d6kh3 (6, 1 dropped, 3, 3) + 2"]


def test_only_the_referee_makes_or_sees_a_secret_roll(table, theo, anselm):
    assert send(theo, "rolls", table.campaign, expression="d6", secret="on").status_code == 404
    page = send(
        table.client, "character_dice", anselm, expression="d6", label="MARKER", secret="on"
    )
    assert "MARKER" in text_of(page)
    for route, thing in (
        ("tonight", table.campaign),
        ("sheet", anselm),
        ("character_story", anselm),
    ):
        for headers in ({}, {"HX-Request": "true"}):
            assert "MARKER" not in text_of(
                theo.get(reverse(route, args=[thing.uid]), headers=headers)
            )


def test_a_guest_rolls_outside_any_campaign(db, client):
    sheet = client.post(reverse("roll_character")).url
    page = client.post(f"{sheet}dice/", {"quick": "2d6", "faces": "6 5"}, follow=True)
    assert "11 2d6 2d6 (6 typed, 5 typed)" in text_of(page)


def test_effects_switch_on_and_off(table):
    mage, client = table.add("Zoë", "Ilsa", MAGE), table.client
    for _ in range(2):
        text = text_of(send(client, "character_effect", mage, on="screen"))
    assert "Defense against ranged Laser −1 Sonic −2 Conventional −1" in text
    text = text_of(send(client, "character_modifier", mage, label="Blessed", to="bab", value=2))
    assert "Medicine 50% · Biosocial specialty 50%: BAB 5, Blessed +2" in text
    for effect in fresh(mage).active_effects:
        send(client, "character_effect", mage, off=effect.key)
    (blessed,) = fresh(mage).active_effects
    assert "specialty 40%: BAB 5, Judgement" in text_of(client.get(mage.get_absolute_url()))
    assert "Medicine 50%" in text_of(send(client, "character_effect", mage, on=blessed.key))
    send(client, "character_effect", mage, remove=blessed.key)
    assert fresh(mage).effects == []


def test_the_books_effects_end_with_the_adventure(table, anselm):
    effects.set_effect(table.referee, anselm, "stink-gas", on=True)
    effects.add_modifier(table.referee, anselm, "Cursed", "bab", -1)
    table.play(anselm)
    assert [effect.name for effect in fresh(anselm).active_effects] == ["Cursed"]


def test_an_empty_gun_is_reloaded_from_the_sheet(table):
    table.house_rules(ammo=True)
    rook = table.add("Mara", "Rook")
    send(table.client, "character_items", rook, name="Rifle", quantity=1)
    rifle = rook.items.get(slug="rifle")
    send(table.client, "item_equip", rifle)
    for remedy in ("Reload", "Clear the jam"):
        rolls.roll_attempt(table.referee, rook, f"attack-{rifle.uid}", Situation(), d20s=[1])
        assert remedy in text_of(table.client.get(rook.get_absolute_url()))
        send(table.client, "item_mend", rifle)
    assert fresh(rifle).state == ""


def test_a_secret_roll_changes_nothing_that_players_can_see(table):
    mage = table.add("Zoë", "Ilsa", MAGE)
    rolls.roll_attempt(table.referee, mage, "screen", Situation(), d20s=[20], secret=True)
    assert fresh(mage).effects == []


def test_only_the_gun_in_hand_runs_dry(table):
    table.house_rules(ammo=True)
    rook = table.add("Mara", "Rook")
    send(table.client, "character_items", rook, name="Laser rifle", quantity=2)
    rifle = rook.items.get(slug="laser-rifle")
    rolls.roll_attempt(table.referee, rook, f"attack-{rifle.uid}", Situation(), d20s=[1])
    stacks = rook.items.filter(slug="laser-rifle").values_list("quantity", "state")
    assert list(stacks) == [(1, "faltering"), (2, "")]


def test_visiting_the_address_of_a_form_leads_to_its_page(table):
    rook, browser = table.add("Ann", "Rook"), {"Accept": "text/html"}
    url = reverse("character_roll", args=[rook.uid])
    assert table.client.get(url, headers=browser).url == rook.get_absolute_url()
    assert table.client.get(reverse("roll_dismiss"), headers=browser).url == "/"
    assert table.client.get(url).status_code == 405


@pytest.mark.parametrize("secret", [True, False])
def test_a_secret_rage_says_that_it_switched_nothing(table, secret):
    rook = table.add("Ann", "Rook", replace(WARRIOR, archetype="militant", bonus=""))
    sent = {"attempt": "battle-rage", "d20s": "15"} | ({"secret": "on"} if secret else {})
    page = table.client.post(reverse("character_roll", args=[rook.uid]), sent, follow=True)
    assert ("the sheet is left as it was" in text_of(page)) == secret
    assert bool(fresh(rook).effects) != secret
