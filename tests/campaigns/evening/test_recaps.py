"""A session's recap is made from its facts, holds no secret, and can be edited and copied."""

from html import unescape

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from campaigns.actions import (
    adjustments,
    checks,
    encounters,
    fights,
    hit_points,
    inventory,
    loot,
    party,
    purse,
    ship_combats,
    undo,
)
from campaigns.actions.attendance import Part
from campaigns.models import Change, Combatant, Fight, Note
from campaigns.presenters.discord import discord_markdown, in_messages
from campaigns.presenters.markdown import as_html, as_markdown
from campaigns.presenters.recaps import present_recap
from campaigns.queries.sessions import story
from rules.engine.loot import Stack

from ...helpers import client_for, form_data, fresh, scripted, text_of

MARKER = "Zanzibar"


@pytest.fixture
def cast(table):
    return table.add("Mara", "Rook"), table.add("Theo", "Quill")


def recap_of(session):
    return present_recap(story(session.campaign).get(pk=session.pk))


def test_a_logged_session_is_told_from_the_roster_and_stays_the_same_later(table, cast):
    rook, quill = cast
    table.roll(table.play(rook), rook, 1)
    pike = table.add("Bo", "Pike")
    session = table.play(rook, quill, Part(pike.player, pike, "dead"), notes="Cold in there.")
    assert recap_of(session).text.endswith("Rook and Quill have yet to roll for sanity.")
    checks.roll_checks(table.referee, session, dice=scripted(2, 18, 2, 1))
    told = (
        "**Rook** (Mara), **Quill** (Theo) and **Pike** (Bo) set out. Pike died.\n\n"
        "Cold in there.\n\n"
        "The adventure ended in success. Rook earned level 2.\n\n"
        "Quill saw too much and sits out "
        "2 sessions, with a new quirk: counts the doors. Rook kept their nerve."
    )
    assert recap_of(session).text == told
    later = table.play(rook)
    assert recap_of(session).text == told
    assert "earned" not in recap_of(later).text


def test_an_evening_is_told_in_order_without_what_was_undone_or_secret(table, cast):
    rook, quill = cast
    session, referee = table.play(*cast, outcome=""), table.referee

    def note(text, **flags):
        Note.objects.create(
            campaign=table.campaign, session=session, author="Mara", text=text, **flags
        )

    note("The door hums.")
    note(MARKER, secret=True)
    note(MARKER, withdrawn=True)
    table.fight(rook, foes=[table.own_monster(MARKER).uid], begin=False)
    grue = table.own_monster("Grue", notes=MARKER)
    fight = table.fight(*cast, foes=["crater-man", "crater-man", grue.uid], hit_points=47)
    encounters.rename(referee, fight, MARKER)
    Fight.objects.update(loot=[{"name": MARKER, "quantity": 1}])
    hit_points.change_hit_points(referee, quill, -99)
    assert "with no end to it yet. Quill went down." in recap_of(session).text
    Combatant.objects.filter(character=None).update(hp=0)
    fights.end(referee, fight)
    for amount in (30, 20, 999):
        inventory.change_credits(referee, rook, amount)
    undo.undo(referee, Change.objects.latest("id"))
    adjustments.set_fate(referee, quill, "dead")
    ship_combats.call_off(referee, table.ship_combat(rook), boarding=True)
    recap = recap_of(session)
    assert recap.text == (
        "**Rook** (Mara) and **Quill** (Theo) set out.\n\n"
        "Mara noted: “The door hums.”\n\n"
        "The party fought 2 Crater Men and 1 Grue, and won in 1 round. Quill went down. "
        "Rook gained 50 credits. Quill died.\n\n"
        "The party's ship met Raider, and the combat ended in boarding."
    )
    page = table.client.get(session.get_absolute_url())
    assert MARKER not in page.text
    assert f"tonight/?session={session.uid}" in page.text


def test_comings_goings_loot_and_pay_are_told_as_they_now_stand(table, cast):
    (rook, quill), referee, campaign = cast, table.referee, table.campaign
    session = table.play(rook, outcome="")
    party.arrive(referee, session, Part(quill.player, quill))
    fight = table.fight(*cast, foes=["space-witch", "space-witch"])
    hit_points.change_hit_points(referee, rook, -99)
    party.meet_fate(referee, session, rook, "dead")
    party.arrive(referee, session, Part(rook.player, "Wren"))
    fights.end(referee, fight)
    Fight.objects.update(loot=[], loot_credits=0)
    loot.add_loot(referee, fight, [Stack("Star chart", 2)], 240)
    loot.give_all(referee, fight)
    purse.give_item(referee, campaign, Stack("Lamp", 1), quill)
    purse.change_purse(referee, campaign, -40, reason="bribes")
    purse.split_purse(referee, campaign, cast)
    party.leave(referee, session, quill)
    assert recap_of(session).text == (
        "**Rook** (Mara) set out. **Quill** (Theo) arrived late.\n\n"
        "The party fought 2 Space Witches, and the fight broke off after 1 round. Rook went down. "
        "Rook died. Mara brought in **Wren**. The party gained Star chart × 2 and 240 credits. "
        "Quill gained Lamp. The party spent 40 credits (bribes). "
        "Rook and Quill were each paid 100 credits. Quill left early."
    )
    party.rejoin(referee, session, quill)
    assert "left early" not in recap_of(session).text


def test_a_lost_fight_stays_lost_after_the_party_heals(table, cast):
    session = table.play(*cast, outcome="")
    fight = table.fight(*cast, foes=["fleshless", "fleshless"])
    for character in cast:
        hit_points.change_hit_points(table.referee, character, -99)
    fights.end(table.referee, fight)
    table.play(*cast, session=session, outcome="failure")
    assert "fought 2 Fleshless, and was beaten in 1 round. Rook and Quill" in recap_of(session).text


def test_the_referee_edits_it_hears_of_news_and_can_go_back(table, cast):
    session, client = table.play(*cast), table.client
    url = reverse("session_recap", args=[session.uid])
    form = form_data(client.get(url), "recap")
    assert form["recap"] == [recap_of(session).text]
    client.post(url, form)
    assert not recap_of(session).is_edited
    client.post(url, form | {"recap": "We *ran*."})
    assert "someone else made this “We *ran*.”" in text_of(
        client.post(url, form | {"recap": "No."})
    )
    page = client_for(table.holder("Mara")).get(session.get_absolute_url())
    assert "We <em>ran</em>." in page.text
    assert "Edit the recap" not in page.text
    assert not recap_of(session).has_moved_on
    table.roll(session, cast[0], 2)
    assert "Things have happened since" in text_of(client.get(session.get_absolute_url()))
    client.post(url, form_data(client.get(url), "recap") | {"automatic": ""})
    assert "Rook kept their nerve." in recap_of(session).text
    undo.undo(table.referee, Change.objects.latest("id"))
    assert fresh(session).recap == "We *ran*."


@pytest.mark.parametrize(
    "typed",
    [
        "# a *b* _c_ `d` ~~e~~",
        "1. <b> &amp; [x](y) \\",
        "- a\n> b\n===",
        "a | b\n:-- | --",
        "1.5 m",
    ],
)
def test_what_users_typed_stays_text(typed):
    assert unescape(strip_tags(as_html(as_markdown(typed)))).strip() == typed


def test_the_copy_keeps_its_formatting_and_pings_nobody(table):
    session = table.play(table.add("@everyone", "||Rook||"), title="*Hull*", outcome="failure")
    assert recap_of(session).for_discord == (
        "**Session 1: \\*Hull\\***\n\n"
        "**\\|\\|Rook\\|\\|** (@\u200beveryone) set out. The adventure ended in failure."
    )
    edited = "# Loot\n\n2. a *gun*\n3. [map](https://example.org)\n\n> :skull: `@here`"
    assert discord_markdown(edited) == (
        "**Loot**\n\n2. a *gun*\n3. map (<https://example.org>)\n\n> \\:skull: @\u200bhere"
    )


def test_a_long_copy_is_cut_into_messages_that_fit():
    assert in_messages(f"{'a' * 1500}\n\n{'b ' * 400}c") == ["a" * 1500, f"{'b ' * 400}c"]
    assert in_messages("🚀" * 1001) == ["🚀" * 1000, "🚀"]
