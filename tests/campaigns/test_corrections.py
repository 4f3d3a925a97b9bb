import datetime

import pytest
from django.urls import reverse

from campaigns.actions import adjustments, hit_points, inventory, journal, profile, session_states
from campaigns.actions.attendance import Part
from campaigns.actions.edits import VERSIONS_KEPT
from campaigns.actions.undo import undo
from campaigns.models import Change, Character, Check, Edit, Session
from campaigns.queries.sessions import seat_key
from rules.engine.refusal import Refusal

from ..helpers import OpenForm, client_for, confirm, form_data, fresh, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


@pytest.fixture
def quill(table):
    return table.add("Theo", "Quill")


def correction(table, session):
    return OpenForm(table, reverse("session_correct", args=[session.uid]))


def titles():
    return list(
        Session.objects.filter(state="closed").order_by("number").values_list("number", "title")
    )


def last_change():
    return Change.objects.latest("id")


def test_a_correction_is_previewed_before_it_is_saved(table, rook, quill):
    table.roll(table.play(rook), rook, 20, 3)
    second = table.play(quill, outcome="failure")
    revision, form = fresh(table.campaign).revision, correction(table, second)
    form.send(same_evening="on", notes="Two\r\nlines")
    assert form.page.context["lines"] == ["Rook is back for session 6, not 5."]
    assert "while you were looking" not in form.text
    assert (fresh(rook).rest, fresh(table.campaign).revision) == (2, revision)
    form.agree()
    assert (fresh(rook).rest, fresh(second).notes) == (3, "Two\nlines")


def test_a_preview_that_has_gone_stale_is_shown_again(table, rook, quill):
    table.roll(table.play(rook), rook, 20, 4)
    form = correction(table, table.play(quill, outcome="failure"))
    form.send(same_evening="on")
    adjustments.adjust(table.referee, quill, {"rest": 1}, "Flu")
    session_states.cancel_session(
        table.referee, table.play(Part(rook.player, rook, override=True), outcome="")
    )
    table.play(Part(rook.player, rook, override=True), outcome="failure")
    form.agree()
    assert "The campaign changed while you were looking" in form.text
    assert not Session.objects.filter(same_evening=True).exists()


def test_a_past_session_saved_untouched_changes_nothing_though_its_attendee_has_died(
    table, rook, quill
):
    first = table.play(rook, quill, title="Hull", outcome="continues")
    second = table.play(rook, adventure=first.adventure.uid, left_out=[quill.uid])
    table.roll(second, rook, 18, 2)
    adjustments.adjust(table.referee, rook, {"level": 3}, "")
    adjustments.set_fate(table.referee, rook, "dead")
    hit_points.change_hit_points(table.referee, quill, -2)
    latest = last_change()
    for session in (first, second):
        form = correction(table, session)
        form.send()
        assert f"Saved session {session.number}." in form.text
        assert last_change() == latest
    assert (Check.objects.get().face, fresh(quill).hp) == (18, 5)


def test_a_verdict_that_would_differ_is_pointed_out_and_stands(table, rook, quill):
    first, second = table.play(rook, quill, outcome="failure"), table.play(rook)
    table.roll(second, rook, 17, 2)
    form = correction(table, first)
    form.send({seat_key(rook.player): ""})
    assert "Rook's check in session 2 would now hold. It stands as rolled" in form.text
    form.agree()
    assert (fresh(rook).rest, Check.objects.get().streak) == (2, 2)


def test_a_death_added_to_an_old_session_is_followed_through(table, rook):
    first = table.play(rook, outcome="failure")
    table.roll(table.play(rook), rook, 3)
    form = correction(table, first)
    form.send({f"{seat_key(rook.player)}-fate": "dead"})
    assert form.page.context["lines"] == [
        "Rook is dead.",
        "Rook's streak is 0, not 2.",
        "Rook has 0 successful adventures, not 1.",
        "Rook's check in session 2 is no longer due. The roll stays on record, uncounted.",
        "Rook plays session 2 while dead.",
    ]


def test_a_forgotten_session_takes_its_place_by_date_and_heals_nobody(table, rook, quill):
    today = datetime.datetime.now(datetime.UTC).date()
    table.roll(table.play(rook, title="A", date=today - datetime.timedelta(9)), rook, 20, 3)
    table.play(quill, title="C", date=today, outcome="failure")
    hit_points.change_hit_points(table.referee, quill, -2)
    form = OpenForm(table)
    form.send(title="B", date=today - datetime.timedelta(1), outcome="success")
    assert "It takes its place as session 2. Session 2 becomes 3." in form.text.replace(".S", ". S")
    form.agree()
    assert titles() == [(1, "A"), (2, "B"), (3, "C")]
    assert (fresh(rook).rest, fresh(quill).hp, fresh(quill).checks_owed) == (1, 5, 1)


def test_sessions_are_inserted_moved_deleted_and_restored(table, rook):
    first, *_ = (table.play(rook, title=title, outcome="failure") for title in "ABC")
    form = OpenForm(table, reverse("session_forgotten", args=[table.campaign.uid]))
    form.send({seat_key(rook.player): rook.uid}, title="Z", outcome="failure", place=9)
    assert "Choose a number from 1 to 4." in form.text
    form.send(place=1)
    form.agree()
    form = correction(table, first)
    form.send(place=4)
    form.agree()
    assert titles() == [(1, "Z"), (2, "B"), (3, "C"), (4, "A")]
    assert "Corrected session 4: A Number: 2 → 4" in text_of(
        table.client.get(reverse("activity", args=[table.campaign.uid]))
    )
    doomed = Session.objects.get(title="B")
    assert confirm(table.client, reverse("session_cancel", args=[doomed.uid])) == [
        "Session 2 stops counting.",
        "Sessions 3 to 4 become 2 to 3.",
        "Rook's streak is 3, not 4.",
    ]
    confirm(table.client, reverse("session_restore", args=[doomed.uid]))
    assert titles() == [(1, "Z"), (2, "B"), (3, "C"), (4, "A")]


def test_there_is_always_room_to_insert(table, rook):
    first, second = (table.play(rook, title=title, outcome="failure") for title in "AC")
    Session.objects.filter(pk=second.pk).update(position=first.position + 2**-52)
    table.play(rook, title="B", outcome="failure", past=True, place=2)
    assert titles() == [(1, "A"), (2, "B"), (3, "C")]


def test_an_old_session_can_be_reopened(table, rook, quill):
    first, _ = table.play(rook, outcome="failure"), table.play(quill, outcome="failure")
    assert confirm(table.client, reverse("session_reopen", args=[first.uid])) == [
        "Rook's streak is 0, not 1."
    ]
    assert "Session 1 is reopened" in text_of(table.client.get(table.campaign.get_absolute_url()))
    form = OpenForm(table)
    form.send(outcome="success")
    assert "Rook owes a check for session 1." in form.text
    form.agree()
    assert (fresh(first).number, fresh(rook).adventures) == (1, 1)


def test_undo_takes_back_a_whole_action(table, rook):
    hit_points.change_hit_points(table.referee, rook, -3)
    table.play(rook, Part(table.seat("Theo"), "Newcomer"))
    confirm(table.client, reverse("undo", args=[last_change().uid]))
    assert (Session.objects.count(), Character.objects.count(), fresh(rook).hp) == (0, 1, 4)
    feed = text_of(table.client.get(reverse("activity", args=[table.campaign.uid])))
    assert "Undid: Ended a session" in feed
    assert "Ended a session undone" in feed


def test_undo_reverses_a_delta_by_a_delta(table, rook):
    inventory.change_credits(table.referee, rook, 100)
    gain = last_change()
    inventory.change_credits(table.referee, rook, -30)
    with pytest.raises(Refusal, match="“Took Rook from 100 to 70 credits”"):
        undo(table.referee, gain)
    inventory.change_credits(table.referee, rook, 50)
    for _ in range(2):
        undo(table.referee, gain)
    assert fresh(rook).credits == 20


def test_an_undo_that_would_trample_a_later_change_says_which(table, rook):
    session = table.play(rook, title="A", outcome="failure")
    correction(table, session).send(title="B")
    first = last_change()
    idris = table.holder("Idris", "referee")
    url, client = reverse("session_correct", args=[session.uid]), client_for(idris)
    client.post(url, form_data(client.get(url), "notes") | {"title": "C"})
    page = table.client.post(reverse("undo", args=[first.uid]), follow=True)
    assert "a later change: “Corrected session 1”, by Idris. Undo that first." in text_of(page)
    assert fresh(session).title == "C"


def test_undo_never_erases_a_roll(table, rook):
    session = table.play(rook)
    logged = last_change()
    table.roll(session, rook, 5)
    with pytest.raises(Refusal, match="always stand"):
        undo(table.referee, last_change())
    with pytest.raises(Refusal, match="“Typed in Rook's sanity check for session 1”"):
        undo(table.referee, logged)
    assert Check.objects.get().face == 5


def test_a_player_undoes_only_their_own_small_changes(table, rook):
    mara = table.holder("Mara")
    for person, status in ((table.referee, 404), (mara, 302)):
        inventory.change_credits(person, rook, 5)
        assert (
            client_for(mara).post(reverse("undo", args=[last_change().uid])).status_code == status
        )
    assert fresh(rook).credits == 5


def test_an_old_session_cannot_be_undone_into_tonights(table, rook):
    table.play(rook, session=table.play(rook, outcome=""), outcome="failure")
    ended = last_change()
    table.play(rook, outcome="failure")
    with pytest.raises(Refusal, match="“Ended session 2”"):
        undo(table.referee, ended)


def test_house_rules_are_undone_one_by_one(table):
    table.house_rules(sanity_threshold=15)
    first = last_change()
    table.house_rules(rest_die=6)
    undo(table.referee, first)
    assert fresh(table.campaign).house_rules == {"rest_die": 6}


def test_a_player_cannot_undo_their_way_into_a_secret(table):
    mara = table.holder("Mara")
    journal.write_entry(mara, table.campaign, {"kind": "place", "title": "Hull"})
    journal.edit_entry(mara, table.campaign.entries.get(), {"body": "Mine"})
    edited = last_change()
    journal.edit_entry(table.referee, table.campaign.entries.get(), {"secret": True})
    assert client_for(mara).post(reverse("undo", args=[edited.uid])).status_code == 404


def test_the_feed_still_reads_once_every_ending_of_a_session_is_undone(table, rook):
    session = table.play(rook, outcome="")
    table.play(rook, session=session, outcome="failure")
    session_states.reopen_session(table.referee, session)
    table.play(rook, session=session, outcome="failure")
    for change in list(Change.objects.order_by("-id")[:3]):
        undo(table.referee, change)
    feed = text_of(table.client.get(reverse("activity", args=[table.campaign.uid])))
    assert "Ended, but since reopened or cancelled" in feed


@pytest.mark.parametrize("unknown", [{"after": {"luck": 2}}, {"table": "mascot"}])
def test_undo_refuses_what_this_version_does_not_store(table, rook, unknown):
    inventory.change_credits(table.referee, rook, 100)
    change = last_change()
    change.edits.update(**unknown)
    with pytest.raises(Refusal, match="this version of Star Lite doesn't store"):
        undo(table.referee, change)
    assert (fresh(change).undone, fresh(rook).credits) == (False, 100)


def test_saving_a_long_note_again_and_again_keeps_only_its_latest_versions(table, rook):
    versions = [f"{number} " + "words " * 8_000 for number in range(VERSIONS_KEPT + 10)]
    for text in versions:
        profile.edit_profile(table.referee, rook, {"notes": text})
    stored = str([*Change.objects.values(), *Edit.objects.values()])
    assert len(stored) < (2 * VERSIONS_KEPT + 2) * len(versions[0])
    saves = Change.objects.filter(kind="character.profile").order_by("-id")
    for change in list(saves.filter(undoable=True)):
        undo(table.referee, change)
    assert fresh(rook).notes == versions[-VERSIONS_KEPT - 1]
