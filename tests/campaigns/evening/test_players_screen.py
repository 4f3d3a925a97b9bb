"""The sheet as a player's screen: its panels, its place at Tonight's address, and fights."""

import re
from urllib.parse import urlencode

import pytest
from django.urls import reverse

from campaigns.actions import fights, hit_points, party, rolls
from campaigns.models import Roll
from campaigns.models.log import Fate
from campaigns.queries.fights import load
from rules.engine.combat.override import Override
from rules.engine.combat.state import Condition
from rules.engine.dice import parse

from ...factories import CRUSADER, MAGE
from ...helpers import client_for, form_data, fresh, text_of

PANEL = re.compile(r'id="([\w-]+)" data-panel(?: data-follows="[\w.]+" data-seen="(\d+)")?([^>]*)')


def from_panel(page, sender=""):
    """Return the headers with which a browser that shows this page sends a request."""
    held = {"from": sender}
    for name, seen, rest in PANEL.findall(page.text):
        held[name] = seen
        if cursor := re.search(r'data-cursor="([^"]*)"', rest):
            held[f"{name}.cursor"] = cursor[1]
    if live := re.search(r'id="live"[^>]*data-seen="(\d+)"', page.text):
        held["live"] = live[1]
    here = f"http://testserver{page.wsgi_request.get_full_path()}"
    headers = {"HX-Request": "true", "HX-Current-URL": here, "X-Panels": urlencode(held)}
    return headers if sender else headers | {"HX-Trigger": "live"}


def panels_in(response):
    return {name for name, _, _ in PANEL.findall(response.text)}


def tap(client, character, page=None, **sent):
    """Send the Play tab's form, as it stands on this page or on a fresh one."""
    page = page or client.get(character.get_absolute_url())
    url = reverse("character_roll", args=[character.uid])
    return client.post(url, form_data(page, "d20s") | sent, headers=from_panel(page, "play"))


def rifle_of(character):
    return f"attack-{character.items.get(slug='laser-rifle').uid}"


def foes_in(fight):
    return load(fresh(fight)).state.side("foes")


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


@pytest.fixture
def mara(table):
    return client_for(table.holder("Mara"))


@pytest.fixture
def tonight(table):
    return reverse("tonight", args=[table.campaign.uid])


def test_a_roll_moves_only_the_panels_that_it_changes(table, rook, mara, tonight):
    table.play(rook, outcome="")
    page = mara.get(tonight)
    rolls.roll_dice(table.referee, table.campaign, parse("d6"), label="Draught")
    news = mara.get(tonight, headers=from_panel(page))
    assert (panels_in(news), "Draught" in news.text) == ({"feed"}, True)
    plain = tap(mara, rook, page, attempt="military")
    assert (panels_in(plain), len(plain["X-Key"])) == ({"result", "feed"}, 16)
    typed = tap(mara, rook, page, attempt="military", d20s="12")  # whose field must be emptied
    assert (panels_in(typed), "X-Key" in typed) == ({"play", "result", "feed"}, False)


def test_a_roll_takes_away_the_error_that_its_form_shows(table, rook, mara):
    headers = from_panel(mara.get(rook.get_absolute_url()), "play")
    headers["X-Panels"] += "&refused="
    sent = {"attempt": "military", "fight": ""}
    answer = mara.post(reverse("character_roll", args=[rook.uid]), sent, headers=headers)
    assert "play" in panels_in(answer)


def test_a_wound_leaves_the_rest_of_every_sheet_alone(table, rook, mara, tonight):
    table.play(rook, outcome="")
    page = mara.get(tonight)
    hit_points.change_hit_points(table.referee, rook, -1)
    assert panels_in(mara.get(tonight, headers=from_panel(page))) == {
        "vitals",
        "play",
        "party",
        "feed",
    }


def test_outside_a_campaign_a_change_redraws_the_sheet_and_a_roll_does_not(db, client):
    sheet = client.post(reverse("roll_character")).url
    page = client.get(sheet)
    rolled = client.post(f"{sheet}dice/", {"quick": "d6"}, headers=from_panel(page, "dice-tray"))
    assert panels_in(rolled) == {"dice-tray", "result"}
    gassed = client.post(f"{sheet}effects/", {"on": "stink-gas"}, headers=from_panel(page, "play"))
    assert panels_in(gassed) >= {"vitals", "play", "numbers"}


def test_tonight_is_the_sheet_of_whoever_a_player_has_at_the_table(table, rook, mara, tonight):
    def shown(client, **query):
        return client.get(tonight, query).context.get("character")

    assert shown(mara) is None
    session = table.play(rook, outcome="")
    assert shown(mara) == rook
    assert shown(mara, stage="ship") is shown(table.client) is None
    assert mara.get(tonight, {"column": "feed"}).context["tab"] == "feed"

    wren = table.add("Mara", "Wren")
    party.meet_fate(table.referee, session, rook, fate=Fate.DEAD)
    session.attendance.create(character=wren, player=wren.player, level=1)
    assert (shown(mara), shown(mara, character=rook.uid)) == (wren, rook)
    assert "Switch to Rook" in text_of(mara.get(tonight))


def test_forms_come_back_to_tonight(table, rook, mara, tonight):
    table.play(rook, outcome="")
    here = f"{tonight}?tab=gear"
    for route, thing, sent in (
        ("character_hp", rook, {"amount": 1, "direction": -1}),
        ("character_effect", rook, {"on": "stink-gas"}),
        ("character_credits", rook, {"amount": 5, "direction": 1}),
        ("character_dice", rook, {"quick": "d6"}),
        ("item_equip", rook.items.get(slug="laser-rifle"), {"off": ""}),
    ):
        url = reverse(route, args=[thing.uid])
        assert mara.post(url, sent, headers={"Referer": here}).url == here


def test_an_attack_from_the_sheet_lands_once_and_spends_the_turn(table, rook, mara):
    fight = table.fight(rook, foes=["demon", "mooniac"])
    page = mara.get(rook.get_absolute_url())
    assert "Laser rifle 1d6, 100 ft" in text_of(page)  # with no chance, which would tell its Def
    sent = {"attempt": rifle_of(rook), "target": foes_in(fight)[1].key, "other_faces": "4"}
    for _ in range(2):  # the first answer was lost
        answer = tap(mara, rook, page, d20s="19", **sent)
        assert "19 Rook → Mooniac: Laser rifle hits 4 damage" in text_of(answer)
    assert "Mooniac's Def" not in text_of(answer)
    assert "You have acted" in text_of(answer)
    assert form_data(answer, "d20s")["target"] == [sent["target"]]
    assert "Mooniac badly wounded" in text_of(answer)

    refused = tap(mara, rook, d20s="19", anyway=rifle_of(rook), **sent)
    assert "no action left for that in this round. Nothing was rolled." in text_of(refused)
    assert [foe.hp for foe in foes_in(fight)] == [6, 2]
    assert not Roll.objects.exists()

    tap(mara, rook, attempt="military")
    assert Roll.objects.count() == 1

    overruled = tap(table.client, rook, d20s="19", **sent)
    assert "Mooniac is down." in text_of(overruled)
    assert form_data(overruled, "d20s")["target"] == [foes_in(fight)[0].key]


def test_a_sheet_that_is_out_of_date_rolls_nothing(table, rook, mara):
    before = mara.get(rook.get_absolute_url())
    fight = table.fight(rook, foes=["mooniac"])
    during = mara.get(rook.get_absolute_url())
    assert "A fight has begun" in text_of(tap(mara, rook, before, attempt=rifle_of(rook)))
    fights.end(table.referee, fight)
    assert "no longer in a fight" in text_of(tap(mara, rook, during, attempt=rifle_of(rook)))
    assert not Roll.objects.exists()


def test_a_script_that_names_no_target_gets_a_plain_roll(table, rook, mara):
    fight = table.fight(rook, foes=["mooniac"])
    sent = {"attempt": rifle_of(rook), "d20s": "19"}
    page = mara.post(reverse("character_roll", args=[rook.uid]), sent, follow=True)
    assert "didn't count in the fight" in text_of(page)
    assert (Roll.objects.count(), foes_in(fight)[0].hp) == (1, 6)


def test_healing_and_areas_take_their_own_picks(table, rook):
    anselm = table.add("Theo", "Anselm", CRUSADER)
    ilsa = table.add("Zoë", "Ilsa", MAGE)
    hit_points.change_hit_points(table.referee, rook, -6)
    fight, client = table.fight(rook, anselm, ilsa, foes=["mooniac"] * 3), table.client
    tap(client, anselm, attempt="cure-wounds", d20s="20", other_faces="3")
    assert fresh(rook).wounds == 6 - (3 + 1)

    assert "too long in a fight" in text_of(tap(client, ilsa, prepare="screen"))
    assert "made in the open" in text_of(tap(client, ilsa, attempt="allure", secret="on"))
    tap(client, ilsa, attempt="allure", d20s="20", caught=foes_in(fight)[2].key)
    assert [foe.has("friendly") for foe in foes_in(fight)] == [True, False, True]


def test_a_condition_in_the_referees_own_words_shows_on_the_sheet(table, rook, mara):
    row = table.fight(rook, foes=["mooniac"]).combatants.get(character=rook)
    fights.override(table.referee, row, Override(0, Condition.called("On <b>fire", 2)))
    page = mara.get(rook.get_absolute_url())
    assert "<strong>On &lt;b&gt;fire, 2 rounds</strong>" in page.text


def test_a_prepared_power_takes_a_turn_and_its_effect_shows_the_time_left(table):
    ilsa = table.add("Zoë", "Ilsa", MAGE)
    session = table.play(ilsa, outcome="")
    answer = tap(table.client, ilsa, prepare="screen")
    assert fresh(session).minutes == 10
    assert "Screen 20 min left" in text_of(answer)


def test_with_no_session_the_feed_is_folded_until_someone_rolls(table, rook, mara):
    def is_unfolded():
        page = mara.get(rook.get_absolute_url())
        assert 'id="party"' not in page.text
        return 'id="at-the-table" class="fold" open' in " ".join(page.text.split())

    rolls.roll_dice(table.referee, table.campaign, parse("d6"), secret=True)
    assert not is_unfolded()
    rolls.roll_dice(table.referee, table.campaign, parse("d6"))
    assert is_unfolded()
