"""A player meets their own sanity check once, and the table sees every result."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from campaigns.actions import campaigns, checks, members, reveals, undo
from campaigns.actions.ending import end_as_it_stands
from campaigns.models import Change, Check, Session
from campaigns.models.kinds import Kind

from ...helpers import client_for, form_data, fresh, scripted, text_of


@pytest.fixture
def night(table):
    """Return a success that has just ended, with Mara's Rook and Theo's Quill yet to roll."""
    table.rook, table.quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.mara = table.holder("Mara")
    table.phone = client_for(table.mara)
    table.session = table.play(table.rook, table.quill)
    Session.objects.update(ended=timezone.now())
    table.check = table.session.checks.get(character=table.rook)
    table.roster = table.campaign.get_absolute_url()
    table.tonight = reverse("tonight", args=[table.campaign.uid]) + "?stage=fight"
    return table


def dialog_on(page):
    found = re.search(r'<dialog id="reveal-.*?</dialog>', page.text, re.DOTALL)
    return " ".join(unescape(strip_tags(found[0])).split()) if found else ""


def send(night, route, *, page=None, headers=(), **values):
    """Send one of the dialog's forms from the roster, or from `page`."""
    url, headers = reverse(route, args=[night.check.uid]), dict(headers)
    headers["Referer"] = page or night.roster
    return night.phone.post(url, values | {"reveal": "yes"}, headers=headers)


def test_the_die_is_offered_until_it_is_put_off_and_the_check_stays_owed(night):
    pages = (night.roster, night.tonight, night.session.get_absolute_url())
    for page in pages:
        offer = dialog_on(night.phone.get(page))
        assert "d20 + 1 + 1" in offer
        assert "Has Rook seen too much? This check breaks on a roll of 18 or more." in offer
        assert not dialog_on(night.client.get(page))
    assert send(night, "check_seen", later="yes").url == night.roster
    assert not any(dialog_on(night.phone.get(page)) for page in pages)
    assert fresh(night.check).state == "owed"


def test_a_break_shows_its_sum_rest_quirk_and_the_rest_of_the_table(night):
    night.add("Mara", "Spare")
    checks.roll_checks(night.referee, night.session, dice=scripted(18, 3, 1, 17))
    shown = dialog_on(night.phone.get(night.roster))
    assert "18 + 1 + 1 = 20 die, level and streak. 20 or more breaks" in shown
    assert "Rook has seen too much Sits out sessions 2 3 4 back for 5" in shown
    assert "Quirk: counts the doors. Who do you play next? Spare" in shown
    assert "Quill held" in shown
    assert [check.unseen for check in Check.objects.all()] == [True, False]  # nobody holds Theo's


def test_a_result_is_shown_once_and_seeing_it_changes_nothing_else(night):
    night.roll(night.session, night.rook, 3)
    for _ in range(2):  # reading never writes
        assert "Rook holds Who do you play next? Rook" in dialog_on(night.phone.get(night.roster))
    before = Change.objects.count(), fresh(night.campaign).revision
    night.client.post(reverse("check_seen", args=[night.check.uid]))
    assert fresh(night.check).unseen
    send(night, "check_seen")
    assert not dialog_on(client_for(night.mara).get(night.roster))
    assert dialog_on(night.phone.get(night.roster, headers={"X-Reveal": night.check.uid}))
    assert (Change.objects.count(), fresh(night.campaign).revision) == before


def test_putting_off_the_die_keeps_a_result_that_came_meanwhile(night):
    night.roll(night.session, night.rook, 3)
    send(night, "check_seen", later="yes")
    assert "Rook holds" in dialog_on(night.phone.get(night.roster))


def test_only_the_latest_of_several_is_shown_with_the_level_it_earned(night):
    night.roll(night.session, night.rook, 3)
    night.check = night.roll(night.play(night.rook), night.rook, 4)
    shown = dialog_on(night.phone.get(night.roster))
    assert "4 + 1 + 2 = 7" in shown
    assert "Level 2 is earned" in shown
    send(night, "check_seen")
    assert not dialog_on(night.phone.get(night.roster))


def test_a_late_look_shows_what_is_true_now_and_never_hinders_an_undo(night):
    night.roll(night.session, night.rook, 19, 2)
    night.play(night.quill, outcome="failure")
    assert "Sits out sessions 2 3 back for 4" in dialog_on(night.phone.get(night.roster))
    checks.enter_check(night.referee, night.check, 5, correct=True)
    assert "Rook holds" in dialog_on(night.phone.get(night.roster))
    send(night, "check_seen")
    undo.undo(night.referee, Change.objects.latest("id"))
    assert (fresh(night.check).face, fresh(night.check).unseen) == (19, False)


def test_refused_dice_stay_in_the_dialog_on_every_kind_of_page(night):
    htmx = {"HX-Request": "true"}
    answers = [
        send(night, "check_enter", face=18),
        send(night, "check_enter", face=18, headers=htmx),
        send(night, "check_enter", face=18, page=night.tonight),
    ]
    assert all("That makes 20, which breaks." in dialog_on(answer) for answer in answers)
    assert answers[1]["HX-Retarget"] == "#reveal"
    assert send(night, "check_enter", face=18, rest=1, page=night.tonight).url == night.tonight


def test_the_answer_is_stored_shown_to_the_table_and_can_be_undone(night):
    night.roll(night.session, night.rook, 20, 1)
    for unable in (night.rook.uid, night.quill.uid, ""):
        send(night, "check_next", character=unable)
        assert night.seat("Mara").plays_next is None
    send(night, "check_next", roll="")
    rolled = night.seat("Mara").plays_next
    assert not fresh(night.check).unseen
    assert f"Plays next: {rolled.name}" in text_of(night.client.get(night.tonight))
    undo.undo(night.mara, Change.objects.latest("id"))
    assert (night.seat("Mara").plays_next, fresh(rolled).player.name) == (None, "Mara")


def test_a_character_built_from_the_reveal_plays_next_until_it_leaves(night):
    url = reverse("player_build_next", args=[night.seat("Mara").uid])
    rolled = night.phone.post(url, {"roll": "all"}, follow=True)
    night.phone.post(url, form_data(rolled, "species") | {"name": "Wren", "save": ""})
    assert night.seat("Mara").plays_next.name == "Wren"
    seat = night.seat("Mara")
    members.remove_player(night.mara, seat)
    assert fresh(seat).plays_next is None


def test_the_referee_settles_the_checks_without_leaving_tonight(night):
    assert "Still to roll: Rook and Quill. Roll the checks" in text_of(
        night.client.get(night.tonight)
    )
    here = {"Referer": night.tonight}
    url = reverse("check_enter", args=[night.check.uid])
    refused = night.client.post(url, {"face": 21}, headers=here)
    assert "A d20 shows 1 to 20, not 21." in text_of(refused)
    assert "screen" in refused.context
    url = reverse("session_checks", args=[night.session.uid])
    assert night.client.post(url, headers=here).url == night.tonight
    assert "Every check is settled." in text_of(night.client.get(night.tonight))


def test_the_roster_asks_once_for_a_player_and_never_for_others(night):
    reveals.mark_seen(night.mara, night.roll(night.session, night.rook, 3))

    def asks(client):
        with CaptureQueriesContext(connection) as queries:
            client.get(night.roster)
        return sum('"unseen" OR' in query["sql"] for query in queries)

    spectator = client_for(night.holder("Gran", "spectator"))
    assert [asks(client) for client in (night.phone, night.client, spectator)] == [1, 0, 0]
    campaigns.set_state(night.referee, night.campaign, "archived")
    assert asks(night.phone) == 0


def test_the_sheet_leads_back_to_the_question_and_the_next_start_names_who_has_nobody(night):
    night.roll(night.session, night.rook, 20, 2)
    night.roll(night.session, night.quill, 2)
    sheet = night.phone.get(reverse("tonight", args=[night.campaign.uid]))
    assert "Recap, checks and who plays next" in text_of(sheet)
    assert "Who do you play next?" in text_of(night.phone.get(night.session.get_absolute_url()))
    start = text_of(night.client.get(f"{night.tonight}&start=next"))
    assert "Mara came last time, but has nobody to play" in start


def test_undoing_the_ending_says_that_the_dice_stand(table):
    rook = table.add("Mara", "Rook")
    session = end_as_it_stands(table.referee, table.play(rook, outcome=""), "success")
    ending = session.changes.get(kind=Kind.SESSION_CLOSE)
    table.roll(session, rook, 20, 2)
    page = table.client.post(reverse("undo", args=[ending.uid]), {"stay": "yes"}, follow=True)
    assert "sanity dice stand" in text_of(page)
    assert fresh(rook).rest == 0
    end_as_it_stands(table.referee, session, "success")
    assert fresh(rook).rest == 2
