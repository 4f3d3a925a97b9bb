"""Remembered parts of pages never show an old state, or what belongs to another viewer."""

import re

import pytest
from django.template import Context, Template
from django.urls import reverse

from campaigns.actions import fights
from campaigns.forms.inventory import CreditsForm

from ..helpers import client_for, form_data, text_of


def keys_in(response):
    return re.findall(r'name="key" value="(\w+)"', response.text)


def test_every_form_has_a_key_of_its_own_on_every_view(table):
    url, client = table.add("Ann", "Rook").get_absolute_url(), table.client
    pages = [client.get(url) for _ in range(2)]
    keys = [key for page in pages for key in keys_in(page)]
    with_keys = sum(page.text.count(" novalidate") for page in pages)
    assert len(set(keys)) == with_keys > 20
    assert "<input stamp>" not in pages[1].text


def test_a_second_viewer_gets_their_own_token_and_their_own_rights(table):
    rook = table.add("Ann", "Rook")
    url, player = rook.get_absolute_url(), client_for(table.holder("Ann"))
    assert "In secret" in text_of(table.client.get(url))
    player.handler.enforce_csrf_checks = True
    page = player.get(url)
    assert "In secret" not in text_of(page)
    assert "Adjust or move" not in text_of(page)
    reply = player.post(reverse("character_hp", args=[rook.uid]), form_data(page, "direction"))
    assert reply.status_code == 302
    assert f"{rook.max_hp - 1} / {rook.max_hp} hit points" in text_of(player.get(url))
    assert "Add an item" not in text_of(client_for(table.holder("Bo")).get(url))


def test_a_refused_form_is_shown_only_to_its_sender(table):
    rook, client = table.add("Ann", "Rook"), table.client
    url = reverse("character_credits", args=[rook.uid])
    client.get(rook.get_absolute_url())
    for amount in ("0", "-7"):
        refused = client.post(url, {"amount": amount, "direction": "1"})
        assert "Use 1 or more" in text_of(refused)
        assert f'name="amount" value="{amount}"' in refused.text
    assert "Use 1 or more" not in text_of(client.get(rook.get_absolute_url()))


def test_text_cannot_pose_as_the_place_for_a_token(table):
    rook, client = table.add("Ann", "Rook"), table.client
    url = reverse("character_items", args=[rook.uid])
    page = client.post(url, {"name": "<input stamp>", "quantity": 1}, follow=True)
    assert "&lt;input stamp&gt;</a>" in page.text


def test_a_sheet_follows_the_session_under_way(table):
    rook, client = table.add("Ann", "Rook"), table.client
    assert "Playing now" not in text_of(client.get(rook.get_absolute_url()))
    table.play(rook, outcome="")
    assert "Playing now" in text_of(client.get(rook.get_absolute_url()))


def test_a_roll_through_htmx_answers_with_the_sheet_as_it_now_stands(table):
    rook = table.add("Ann", "Rook")
    sent = {"attempt": f"attack-{rook.items.first().uid}", "d20s": "12"}
    reply = table.client.post(
        reverse("character_roll", args=[rook.uid]), sent, headers={"HX-Request": "true"}
    )
    roll = table.campaign.rolls.get()
    table.campaign.refresh_from_db()
    assert f'id="result-{roll.uid}"' in reply.text
    assert f'id="told-{roll.uid}"' in reply.text
    assert f'data-revision="{table.campaign.revision}"' in reply.text


def test_a_sheet_follows_a_fight(table):
    rook, wren, client = table.add("Ann", "Rook"), table.add("Bo", "Wren"), table.client

    def told():
        fighter, bystander = (text_of(client.get(c.get_absolute_url())) for c in (rook, wren))
        return "Your turn" in fighter, "A fight is under way" in bystander

    assert told() == (False, False)
    fight = table.fight(rook, foes=["mooniac"])
    assert told() == (True, True)
    fights.end(table.referee, fight)
    assert told() == (False, False)


def test_each_browser_has_its_own_dice_tray(table):
    rook, first, second = table.add("Ann", "Rook"), table.client, table.client
    sent = {"expression": "3d8", "label": "The trap", "secret": "on"}
    first.post(reverse("character_dice", args=[rook.uid]), sent)
    trays = [form_data(c.get(rook.get_absolute_url()), "expression") for c in (first, second)]
    assert [tray["label"] for tray in trays] == [["The trap"], [""]]


def test_the_same_values_can_be_refused_for_different_reasons(table):
    rook = table.add("Ann", "Rook")
    for held in (71, 142):
        form = CreditsForm({"amount": 500, "direction": "-1"})
        form.refuse("amount", f"Only {held} to spend.")
        context = Context({"form": form, "uid": rook.uid, "csrf_token": "token"})
        source = '{% part "inventory/gear.html" credits_form=form uid=uid can_play=True %}'
        assert f"Only {held} to spend." in Template(source).render(context)


def test_a_guest_who_has_just_rolled_signs_up_and_returns_to_the_sheet(db, client):
    sheet = client.post(reverse("roll_character"))["Location"]
    attempt = re.search(r'name="attempt"\s+value="([^"]+)"', client.get(sheet).text)[1]
    page = client.post(f"{sheet}roll/", {"attempt": attempt}, headers={"HX-Request": "true"})
    link = re.search(r'href="([^"]+)">Make an account', page.text)[1]
    assert client.post(link, {"username": "zed", "password1": "open the pod bay"}).url == sheet


def test_a_part_takes_no_model(table):
    source = Template('{% part "rolls/line.html" line=value %}')
    for value in (table.campaign, [table.campaign], {"rolls": table.campaign.rolls.all()}):
        with pytest.raises(TypeError, match="plain values"):
            source.render(Context({"value": value}))


def test_a_spectator_is_not_offered_to_bring_a_character_in(table):
    for role, offered in (("player", True), ("spectator", False)):
        client = client_for(table.holder(role, role))
        page = client.post(reverse("roll_character"), follow=True)
        assert ("Bring into" in text_of(page)) == offered
