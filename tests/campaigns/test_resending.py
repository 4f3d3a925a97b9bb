"""Every kind of write, sent twice as after a lost answer, has one effect."""

import re
from pathlib import Path

import pytest
from django.conf import settings
from django.db import transaction
from django.urls import reverse

from campaigns import models
from campaigns.actions import (
    accounts,
    campaigns,
    characters,
    encounters,
    hit_points,
    inventory,
    journal,
    one_use,
    plans,
    rolls,
    writing,
)
from campaigns.exchange import character_file
from campaigns.models import Change, Character, Entry, Receipt, Roll
from campaigns.models.kinds import Kind, UndoneBy
from campaigns.views.repeats import SAVED_COOKIE
from rules.engine.attempts import Situation

from ..factories import WARRIOR
from ..helpers import OpenForm, form_data, fresh, text_of
from .every_write import NOT_RESENT, writes
from .routes.terms import BEFORE, BY, ON_PAGE
from .test_access import RULES, everything


@pytest.fixture
def w(world, table):
    world.table, world.referee, world.campaign = table, table.referee, table.campaign
    world.rook = Character.objects.get(uid=world.things["character"])
    world.spare = table.add("Theo", "Spare")
    world.session = models.Session.objects.get(uid=world.things["session"])
    world.fight = models.Fight.objects.get(uid=world.things["fight"])
    world.combat = models.ShipCombat.objects.get()
    return world


def address(w, route):
    return reverse(route, args=[w.things[name] for name in RULES[route][1].split()])


def errors_on(page):
    return re.findall(r'class="(?:errorlist|notice error).*', page.text)


def resend(w, route, sent):
    """Send a write twice, check that it counts once, and return the changes that it recorded."""
    sent.pop(BEFORE, lambda _: None)(w)
    client, url = w.clients[sent.pop(BY, "owner")], address(w, route)
    if field := sent.pop(ON_PAGE, None):
        sent = form_data(client.get(url), field) | sent
    sent |= {"key": "one tap"}

    def send():
        return client.post(url, {k: v() if callable(v) else v for k, v in sent.items()})

    earlier = Change.objects.latest("id").pk
    first = send()
    if first.context and "digest" in first.context:  # a preview, which stores nothing
        sent["accept"] = first.context["digest"]
        first = send()
    assert Receipt.objects.exists(), f"{route} stored nothing: {errors_on(first)}"
    once, second = everything(), send()
    assert everything() == once, f"{route} counted twice"
    if first.status_code == 302:
        assert second.get("Location") == first.url, f"{route} led elsewhere the second time"
    return list(Change.objects.filter(pk__gt=earlier))


@pytest.mark.sweep
def test_every_write_has_one_effect_and_records_what_its_kind_says(w):
    recorded, faults, things = [], [], dict(w.things)
    for route, sent in writes(w).items():
        with transaction.atomic():
            try:
                recorded += resend(w, route, sent)
            except AssertionError as fault:
                faults.append(fault)
            transaction.set_rollback(True)
        w.things = dict(things)
    assert not faults, "\n".join(map(str, faults))
    assert set(Kind) - {change.kind for change in recorded} == {Kind.LOG_IMPORT}
    wrongly_marked = [
        change.kind
        for change in recorded
        if change.campaign_id and not change.part_of_id
        if change.undoable == (Kind(change.kind).traits.undone_by is UndoneBy.NOBODY)
    ]
    assert wrongly_marked == []


def test_every_route_that_takes_a_form_is_resent(w):
    listed = {*writes(w), *NOT_RESENT}
    for route in RULES.keys() - listed:
        if not route.startswith("account_"):
            assert w.clients["owner"].post(address(w, route)).status_code == 405, route


def test_every_form_that_writes_carries_a_key():
    """Signing in and out has rules of its own, and the builder keeps one key for all its steps."""
    folder = Path(settings.TEMPLATES[0]["DIRS"][0])
    bare = {
        file.relative_to(folder).as_posix()
        for file in folder.rglob("*.html")
        if re.search(r"{% csrf_token %}", file.read_text()) and file.parent.name != "account"
    }
    assert bare == {"frame/account.html", "frame/footer.html", "builder/builder.html"}


def test_five_damage_sent_again_counts_once_and_says_so(table):
    rook, client = table.add("Mara", "Rook"), table.client
    url, sheet = reverse("character_hp", args=[rook.uid]), rook.get_absolute_url()
    sent = {"amount": 5, "direction": -1, "key": "one tap"}
    pages = [client.post(url, sent, follow=True, headers={"Referer": sheet}) for _ in range(2)]
    assert ["already saved" in text_of(page) for page in pages] == [False, True]
    assert fresh(rook).hp == 2
    client.post(url, sent | {"amount": 1, "key": "another tap"})
    assert fresh(rook).hp == 1


def test_a_new_entry_sent_with_an_old_key_is_saved(table):
    url = reverse("entry_new", args=[table.campaign.uid])
    form = form_data(table.client.get(url), "body")
    for title in ("Hull", "Crater", "Hull"):
        table.client.post(url, form | {"title": title})
    assert sorted(Entry.objects.values_list("title", flat=True)) == ["Crater", "Hull"]


def test_a_refusal_gives_its_key_back(table):
    rook = table.add("Mara", "Rook")
    url = reverse("character_credits", args=[rook.uid])
    spend = {"amount": 5, "direction": -1, "key": "one tap"}
    assert "has only 0 credits" in text_of(table.client.post(url, spend))
    inventory.change_credits(table.referee, rook, 8)
    table.client.post(url, spend)
    assert fresh(rook).credits == 3


def test_a_session_form_sent_again_leads_to_its_session(table):
    table.add("Mara", "Rook")
    form = OpenForm(table)
    sent = form.data | {"outcome": "success"}
    led_to = [form.client.post(form.url, sent).url for _ in range(2)]
    assert led_to == [models.Session.objects.get().get_absolute_url()] * 2


def test_an_action_with_no_thought_for_keys_is_still_done_once(table):
    def careless_action():
        with writing.in_campaign(table.referee, table.campaign) as (writer, _):
            writer.record("house.brew", "Did something")

    with one_use.using("one tap"):
        careless_action()
    with one_use.using("one tap"), pytest.raises(one_use.AlreadyDone):
        careless_action()
    assert Change.objects.filter(kind="house.brew").count() == 1


def test_a_scripts_own_key_gives_the_first_result(table):
    referee, campaign, rook = table.referee, table.campaign, table.add("Mara", "Rook")
    actions = [
        lambda key: campaigns.create_campaign(referee, "Another", key=key),
        lambda key: characters.create_character(referee, WARRIOR, key=key),
        lambda key: hit_points.change_hit_points(referee, rook, -9, key=key),
        lambda key: rolls.roll_attempt(referee, rook, "space", Situation(), key=key),
        lambda key: plans.plan_session(referee, campaign, {"title": "Hull"}, key=key),
        lambda key: encounters.prepare(referee, campaign, key=key),
        lambda key: journal.write_entry(referee, campaign, {"kind": "place"}, key=key),
    ]
    for number, action in enumerate(actions):
        first, once = action(f"key {number}"), everything()
        assert (action(f"key {number}"), everything()) == (first, once)
    assert writing.spent(referee, "key 2").summary == "Took Rook from 7 to 0 hit points"
    assert rolls.already_rolled(referee, "key 3") == Roll.objects.get()


def test_every_post_to_the_api_has_one_effect_and_one_answer(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    first_check, second_check = table.play(rook, quill).checks.all()
    campaign, token = table.campaign.uid, accounts.make_token(table.referee, "Bot", read_only=False)
    posts = {
        "/campaigns": {"name": "Another"},
        f"/campaigns/{campaign}/players": {"name": "Newcomer"},
        f"/campaigns/{campaign}/sessions": {"played": [{"character": rook.uid}]},
        f"/campaigns/{campaign}/rolls": {"dice": "d20"},
        "/characters": character_file.write(rook),
        f"/characters/{rook.uid}/amounts": {"hit_points": -2, "credits": 5},
        f"/characters/{rook.uid}/rolls": {"action": "space"},
        f"/checks/{first_check.uid}/roll": {"face": 3},
        f"/checks/{second_check.uid}/waive": {},
    }
    client, headers = table.client, {"Authorization": f"Bearer {token}", "Idempotency-Key": "k"}
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert len(posts) == sum("post" in operations for operations in paths.values())

    def send(path):
        answer = client.post(f"/api/v1{path}", posts[path], "application/json", headers=headers)
        return answer.status_code, answer.json(), everything()

    for path in posts:
        first = send(path)
        assert first[0] in (200, 201), first[1]
        assert send(path) == first, path


def test_a_page_is_told_that_its_form_was_saved_and_only_then(table):
    client, url = table.client, reverse("api_tokens")
    assert SAVED_COOKIE in client.post(url, {"name": "Bot", "key": "first"}).cookies
    assert SAVED_COOKIE not in client.post(url, {"name": "Bot", "key": "refused"}).cookies
