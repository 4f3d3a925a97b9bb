"""Every kind of write, sent twice as after a lost answer, has one effect."""

import re
from pathlib import Path

import pytest
from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from campaigns import models
from campaigns.actions import (
    accounts,
    adjustments,
    campaigns,
    characters,
    encounters,
    fights,
    hit_points,
    inventory,
    journal,
    loot,
    one_use,
    plans,
    purse,
    rolls,
    session_states,
    ship_combats,
    ships,
    writing,
)
from campaigns.exchange import character_file
from campaigns.models import Change, Character, Entry, Receipt, Roll
from campaigns.models.kinds import Kind, UndoneBy
from campaigns.queries.sessions import seat_key
from campaigns.views.repeats import SAVED_COOKIE
from rules.engine.attempts import Situation, attempts
from rules.engine.loot import Stack

from ..factories import CRUSADER, WARRIOR
from ..helpers import OpenForm, form_data, fresh, picture, scripted, text_of
from .test_access import RULES, everything

# What the owner sends to each route that writes. With `ON_PAGE`, it is laid over the page's own
# form that has the named field. `BEFORE` first puts the campaign in a state that allows it.
ON_PAGE, BEFORE, BY = "on page", "before", "by"


def end_the_fight(w):
    fights.end(w.referee, w.fight)


def prepare_a_fight(w):
    end_the_fight(w)
    w.things["fight"] = w.table.fight(w.rook, foes=["mooniac"], begin=False).uid


def call_off_the_combat(w):
    ship_combats.call_off(w.referee, w.combat)


def damage_the_ship(w):
    call_off_the_combat(w)
    ships.save_ship(w.referee, w.campaign, {"damage": ["minor"]})


def both_engage(w):
    for side in (0, 1):
        ship_combats.choose(w.referee, w.combat, side, "engage", 1)


def hit_the_other_ship(w):
    models.ShipCombat.objects.update(foe_crew=2)
    both_engage(w)
    ship_combats.roll_exchange(w.referee, w.combat, 1, faces=[20, 2], foe_faces=[1])


def roll_a_cure(w):
    healer = w.table.add("Mara", "Anselm", CRUSADER)
    hit_points.change_hit_points(w.referee, w.rook, -6)
    cure = rolls.roll_attempt(w.referee, healer, "cure-wounds", Situation(), dice=scripted(20, 1))
    w.things["roll"] = cure.uid


def earn_a_level(w):
    adjustments.adjust(w.referee, w.rook, {"adventures": 2}, "Earlier play")


def break_rook(w):
    w.table.roll(w.session, w.rook, 20, 2)


def dispute_the_check(w):
    w.table.roll(w.session, w.rook, 17)
    w.session.attendance.update(level=3)
    w.session.checks.update(due_level=3)


def jam_a_gun(w):
    w.rook.items.update(state="broken")
    w.things["item"] = w.rook.items.get(slug="laser-rifle").uid


def start_playing(w):
    w.things["session"] = w.table.play(w.rook, outcome="").uid


def fill_the_purse(w):
    purse.change_purse(w.referee, w.campaign, 100)


def leave_some_loot(w):
    end_the_fight(w)
    loot.add_loot(w.referee, w.fight, [Stack("Rope", 3)])


def add_a_name(w):
    Character.objects.create(uid="onlyaname", name="Pip", player=w.spare.player)


def writes_of_an_evening(w):
    return {
        "rolls": {"text": "The door is warm"},
        "entry_pin": {"pin": w.things["entry"]},
        "tonight_scratchpad": {"text": "The hymn number opens the door."},
        "tonight_arrival": {BEFORE: start_playing, "who": w.spare.uid},
        "tonight_party": {BEFORE: start_playing, "character": w.rook.uid, "change": "drops-out"},
        "tonight_clock": {BEFORE: start_playing, "minutes": 10},
        "tonight_pay": {"amount": "240"},
        "tonight_give": {"name": "Rope"},
        "tonight_split": {BEFORE: fill_the_purse, "among": w.rook.uid, "amount": "10"},
        "character_typed_hp": {"hp": "-2"},
        "character_quick_modifier": {"label": "Blessed", "to": "bab", "value": 1, "minutes": 30},
        "fight_these": {"monster": "Sand Rat", "count": 2},
        "fight_reaction": {"monster": "Sand Rat", "speaker": w.rook.uid},
        "fight_name_only": {
            BEFORE: add_a_name,
            "character": "onlyaname",
            "hit_points": 5,
            "defense": 2,
        },
        "fight_spoils": {"loot": "Rope", "loot_credits": 5},
        "fight_morale": {},
        "fight_loot": {BEFORE: leave_some_loot, "thing": "Rope", "only_one": "on"},
        "session_end": {BEFORE: start_playing, "outcome": "failure"},
        "session_recap": {"recap": "We came back."},
        "check_next": {"roll": ""},
    }


def writes(w):
    seat, hero, foe = seat_key(w.rook.player), *(row.uid for row in w.fight.combatants.all())
    night = {seat: w.rook.uid, "outcome": "failure"}
    blow = {
        "actor": hero,
        "target": foe,
        "move": attempts(w.rook.kit, Situation())[0].key,
    }
    return {
        **writes_of_an_evening(w),
        "roll_character": {},
        "campaign_sample": {},
        "campaign_new": {"name": "Another", "kind": "regular", "earlier_sessions": 0},
        "join": {"name": "Newcomer", BY: "stranger"},
        "personal_link": {BY: "stranger"},
        "character_copy": {},
        "character_edit": {ON_PAGE: "level", "name": "Rook II", "save": ""},
        "character_hp": {"amount": 2, "direction": -1},
        "character_delete": {},
        "character_restore": {
            BEFORE: lambda w: characters.set_deleted(w.referee, w.rook, deleted=True)
        },
        "character_level": {BEFORE: earn_a_level},
        "character_fate": {"fate": "retired"},
        "character_adjust": {ON_PAGE: "reason", "rest": 2, "reason": "Flu"},
        "character_bring": {BY: "player"},
        "character_roll": {"attempt": "space", "d20s": "12"},
        "character_dice": {"expression": "d6"},
        "character_effect": {"on": "stink-gas"},
        "character_modifier": {"label": "Blessed", "to": "melee", "value": 1},
        "character_credits": {"amount": 5, "direction": 1},
        "character_items": {"name": "Rope", "quantity": 1},
        "character_item_new": {ON_PAGE: "note", "name": "Rope"},
        "character_notes": {ON_PAGE: "notes", "notes": "Hums"},
        "character_portrait": {"picture": picture},
        "character_link": {},
        "character_epitaph": {"epitaph": "Brave"},
        "character_downtime": {BEFORE: break_rook},
        "character_move": {"player": w.table.seat("Theo").uid},
        "roll_heal": {"patient": w.rook.uid, BEFORE: roll_a_cure},
        "item": {ON_PAGE: "note", "name": "Grandfather"},
        "item_quantity": {"change": 1},
        "item_equip": {"off": ""},
        "item_mend": {BEFORE: jam_a_gun},
        "item_remove": {},
        "stash": {"name": "Rope", "quantity": 1},
        "stash_item_new": {ON_PAGE: "note", "name": "Rope"},
        "settings": {ON_PAGE: "kind", "name": "Renamed"},
        "campaign_link": {},
        "campaign_state": {"state": "archived"},
        "house_rules_edit": {ON_PAGE: "rest_die", "rest_die": 6, "save": ""},
        "players": {"name": "Newcomer"},
        "player": {"rename": "yes", "name": "Marah"},
        "player_roll": {},
        "player_reissue": {},
        "player_remove": {},
        "player_role": {"role": "referee"},
        "player_restore": {},
        "calendar_renew": {BY: "player"},
        "character_emblem": {"emblem": "anchor", "colour": "gold"},
        "session_play": night,
        "session_new": night | {"outcome": ""},
        "session_edit": night | {BEFORE: lambda w: w.things.update(session=w.things["plan"])},
        "session_forgotten": night | {"place": 1},
        "session_correct": {ON_PAGE: "notes", "title": "Hull"},
        "session_reopen": {},
        "session_cancel": {},
        "session_restore": {BEFORE: lambda w: session_states.cancel_session(w.referee, w.session)},
        "session_checks": {},
        "check_roll": {},
        "check_enter": {"face": 3},
        "check_waive": {},
        "check_rejudge": {BEFORE: dispute_the_check},
        "undo": {},
        "plan_new": {"starts": f"{timezone.now().year + 1}-03-05T19:30"},
        "plan_edit": {ON_PAGE: "starts", "title": "Hull"},
        "plan_answer": {"reply": "yes"},
        "scene_new": {"title": "Airlock"},
        "scene": {"remove": ""},
        "entry_new": {"kind": "place", "title": "Hull"},
        "entry_edit": {"delete": ""},
        "fights": {"name": "Another"},
        "fight_edit": {"name": "Renamed"},
        "fight_monsters": {"kind": "sand-rat", "count": 2, "weapon_type": "laser"},
        "fight_characters": {"character": w.spare.uid},
        "fight_begin": {BEFORE: prepare_a_fight},
        "fight_turn": {"moment": w.fight.moment},
        "fight_act": blow | {"d20s": "20", "other_faces": "2"},
        "combatant": {"remove": ""},
        "step_undo": {},
        "monster_new": {ON_PAGE: "bab", "name": "Wumpus", "attack": "bite"},
        "monster": {"delete": ""},
        "own_table_new": {"name": "Salvage", "lines": "Scrap"},
        "own_table": {"delete": ""},
        "campaign_tools": {"tool": "relic", "roll": ""},
        "ship_save": {"name": "Osprey", "pilot": w.rook.uid},
        "ship_repair": {"repair": f"{w.rook.uid} minor", BEFORE: damage_the_ship},
        "ship_combat_new": {
            "foe_name": "Raider",
            "foe_bonus": 7,
            "foe_crew": 0,
            BEFORE: call_off_the_combat,
        },
        "ship_combat_fly": {"choice": "engage", "round": 1},
        "ship_combat_roll": {"round": 1, BEFORE: both_engage},
        "ship_combat_repair": {"repair": "minor", BEFORE: hit_the_other_ship},
        "ship_combat_override": {"end": "off"},
        "import": {"cells": "Player,Character\nBo,Wren"},
        "campaign_import": {"cells": "Player,Character\nBo,Wren"},
        "api_tokens": {"name": "Bot"},
    }


# These store nothing in a campaign, or are tested where they are named.
NOT_RESENT = {
    *("theme", "roll_dismiss", "tools"),
    *("build", "player_build", "player_build_next"),  # test_builder.py
    *("check_seen", "tonight_secret"),  # which only set a switch
    "upload",  # exchange/test_imports.py: a file is imported once, whatever is sent
}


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
    """Gives the changes that the first request recorded."""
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
