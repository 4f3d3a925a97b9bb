"""What the server does for a phone that works offline."""

import json
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions import campaigns, characters, effects, hit_points, inventory, members, people
from campaigns.models import Campaign, Character, Roll

from ..factories import WARRIOR, PersonFactory
from ..helpers import client_for, fresh, import_file, text_of

AMOUNTS = {"hit-points": -1, "credits": 5}


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


@pytest.fixture
def mara(table, rook):
    return client_for(table.holder("Mara"))


def queued(character, key, **values):
    return {"key": key, "character": character.uid, "made": "2026-01-02T19:30:00Z"} | values


def shot(rook, key="shot", **values):
    """Return a level 1 Warrior's hit with a laser rifle: 15 + 8, for 4 damage."""
    attempt = f"attack-{rook.items.get(slug='laser-rifle').uid}"
    numbers = {"bonus": 8, "plus": 0, "repeats": 1, "gun": "", "faces": [15, 4], "amounts": [4]}
    return queued(rook, key, kind="attempt", attempt=attempt, form="plain", **numbers) | values


def send(client, *changes):
    batch = json.dumps({"changes": changes})
    return client.post(reverse("offline_changes"), {"batch": batch}).json()


def kept(client, **opened):
    return {page["title"]: page for page in client.get("/app/kept/", opened).json()["pages"]}


def test_changes_that_are_sent_twice_count_once(table, rook, mara):
    changes = [
        shot(rook),
        queued(rook, "a", kind="hit-points", change=-3),
        queued(rook, "b", kind="credits", change=10),
        queued(rook, "c", kind="dice", dice="2d6+1", faces=[2, 5]),
    ]
    hit_points.change_hit_points(table.referee, rook, -2)
    expected = {"refusals": [""] * 4, "amounts": {rook.uid: {"hit-points": 2, "credits": 10}}}
    assert [send(mara, *changes), send(mara, *changes)] == [expected, expected]
    assert [roll.lines[0]["total"] for roll in Roll.objects.order_by("id")] == [23, 8]


def test_each_change_is_marked_as_made_offline_in_the_feed_and_in_the_file(table, rook, mara):
    amounts = (queued(rook, kind, kind=kind, change=n) for kind, n in AMOUNTS.items())
    send(mara, shot(rook), *amounts)
    assert text_of(mara.get(rook.get_absolute_url())).count("made offline at 2 Jan, 19:30") == 3
    file = table.client.get(reverse("campaign_export", args=[table.campaign.uid])).getvalue()
    import_file(table.client, file, name="campaign.json")
    assert [(roll.made_offline.hour, roll.typed) for roll in Roll.objects.all()] == [
        (19, False)
    ] * 2


def test_a_roll_keeps_the_bonus_that_its_player_saw_and_says_so(table, rook, mara):
    for target in ("ranged", "damage"):
        effects.add_modifier(table.referee, rook, label="Blessed", to=target, value=2)
    assert send(mara, shot(rook))["refusals"] == [""]
    [line] = Roll.objects.get().lines
    assert (line["total"], line["amount"]) == (23, 4)
    assert "+ Blessed 2 − as the sheet stood 2" in line["working"]


def test_a_roll_takes_no_part_in_a_fight(table, rook, mara):
    fight = table.fight(rook, foes=["mooniac"], hit_points=6)
    send(mara, shot(rook))
    assert (Roll.objects.count(), fight.combatants.get(character=None).hp) == (1, 6)


def test_each_refusal_has_its_reason_and_holds_up_no_other_change(table, rook, mara):
    answer = send(
        mara,
        queued(rook, "a", kind="credits", change=-5),
        shot(rook, "b", attempt="attack-gone"),
        shot(rook, "c", faces=[15]),
        shot(rook, "d", faces=[15, 4, 4]),
        shot(rook, "e", amounts=[40]),
        queued(rook, "f", kind="dice", dice="d6", faces=[7]),
        {"kind": "teleport", "character": "\0"},
        queued(table.add("Theo", "Quill"), "g", kind="hit-points", change=-1),
        queued(rook, "h", kind="hit-points", change=-1),
    )
    reasons = ["only 0 credits", "can't do that any more", *["has changed since"] * 3]
    reasons += ["shows 1 to 6", "damaged", "can't change that character", ""]
    assert [r in told for r, told in zip(reasons, answer["refusals"], strict=True)] == [True] * 9
    assert answer["amounts"] == {rook.uid: {"hit-points": 6, "credits": 0}}
    assert (answer["refusals"][-1], Roll.objects.count()) == ("", 0)


def test_nobody_else_can_send_changes_or_learn_a_sheets_amounts(table, rook):
    wound = queued(rook, "a", kind="hit-points", change=-1)
    others = [PersonFactory(), table.holder("Theo"), table.holder("Gran", "spectator")]
    for client in (Client(), *map(client_for, others)):
        answer = send(client, wound)
        assert ("can't change" in answer["refusals"][0], answer["amounts"]) == (True, {})
        assert "Rook" not in kept(client, sheet=rook.uid)
    assert "The roster" not in kept(client_for(others[0]), campaign=table.campaign.uid)
    assert fresh(rook).hp == 7


def test_a_change_that_was_saved_is_not_refused_after_the_campaign_is_archived(table, rook, mara):
    saved, late = (queued(rook, key, kind="hit-points", change=-1) for key in "ab")
    send(mara, saved)
    campaigns.set_state(table.referee, table.campaign, Campaign.State.ARCHIVED)
    assert [bool(told) for told in send(mara, saved, late)["refusals"]] == [False, True]


def test_a_tap_that_was_saved_with_its_answer_lost_is_not_made_again(rook, mara):
    path = reverse("character_hp", args=[rook.uid])
    values = {"csrfmiddlewaretoken": "t", "key": "tap", "amount": "3 ", "direction": "-1"}
    mara.post(path, values)
    send(
        mara, queued(rook, "a", kind="hit-points", change=-3, tap={"path": path, "values": values})
    )
    assert fresh(rook).hp == 4


def test_what_a_guest_sent_counts_once_after_an_account_takes_over(db):
    guest, account = Client(), PersonFactory()
    guest.post(reverse("roll_character"))
    character = Character.objects.get()
    gain = queued(character, "a", kind="credits", change=5)
    send(guest, gain)
    people.adopt(character.owner, account.user)
    assert send(client_for(account), gain)["refusals"] == [""]
    assert fresh(character).credits == character.credits + 5


def test_a_phone_keeps_its_own_sheets_and_those_that_it_opened(table, rook, mara):
    characters.create_character(table.seat("Mara").holders.get(), replace(WARRIOR, name="Free"))
    characters.add_name_only(table.referee, table.seat("Mara"), "Unbuilt")
    everyones = {"", "The rules", "Bestiary", "How to play"}
    assert set(kept(Client())) == everyones
    assert set(kept(mara)) == everyones | {"Rook", "Free", "The roster"}
    assert set(kept(table.client)) == everyones | {"The roster"}
    assert "Rook" in kept(table.client, sheet=rook.uid)
    for page in kept(mara).values():
        copy = mara.get(page["source"], headers={"X-Offline-Copy": "yes"})
        assert 'id="offline-banner"' in copy.text
    members.remove_player(table.referee, table.seat("Mara"))
    assert "The roster" not in kept(mara, campaign=table.campaign.uid)


def test_a_copy_is_fetched_again_only_when_it_would_differ(table, rook, mara):
    def versions():
        return [kept(mara)[title]["version"] for title in ("Rook", "The roster")]

    sheet, roster = versions()
    hit_points.change_hit_points(table.referee, rook, -1)
    inventory.change_credits(table.referee, rook, 5)
    assert versions() == [sheet, roster]
    effects.add_modifier(table.referee, rook, label="Blessed", to="melee", value=1)
    assert versions()[0] != sheet
    table.play(rook)
    assert versions()[1] != roster


def test_a_pasted_link_leads_only_to_this_site(db):
    def paste(link):
        return Client().post(reverse("app"), {"link": link})

    assert paste(" https://other.example/seat/abc123 ").url == "/seat/abc123/"
    assert "That isn't a personal link" in text_of(paste("https://other.example/"))


def test_a_fault_in_one_change_holds_up_no_other(rook, mara, monkeypatch):
    monkeypatch.setattr("campaigns.actions.offline_rolls.replay", None)
    answer = send(mara, shot(rook), queued(rook, "a", kind="hit-points", change=-1))
    assert (answer["refusals"], fresh(rook).hp) == (["Something went wrong on the server.", ""], 6)


@pytest.mark.parametrize("address", ["/app/kept/", "/app/changes/", "/rules/monsters/"])
def test_a_request_that_a_sign_in_overtakes_leaves_the_new_cookies_alone(db, settings, address):
    client = Client(headers={"X-Offline-Copy": "yes"})
    client.cookies[settings.SESSION_COOKIE_NAME] = "replaced-a-moment-ago"
    client.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    assert list(client.get(address).cookies) == []
