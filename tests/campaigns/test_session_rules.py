"""The rules of a session hold on the pages, through the API and in the actions alike."""

import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import (
    accounts,
    adjustments,
    hit_points,
    journal,
    plans,
    session_states,
    sessions,
)
from campaigns.actions.attendance import Part
from campaigns.actions.undo import undo
from campaigns.models import Adjustment, Change, Check, Session
from campaigns.queries.characters import party
from campaigns.queries.sessions import seat_key

from ..helpers import OpenForm, confirm, every_form, fresh, import_file, text_of


@pytest.fixture
def hesper(table):
    return table.add("Bo", "Hesper")


@pytest.fixture
def quill(table):
    return table.add("Theo", "Quill")


@pytest.fixture
def api(table):
    token = accounts.make_token(table.referee, "Bot", read_only=False)

    def call(method, path, **body):
        send = getattr(table.client, method)
        headers = {"Authorization": f"Bearer {token}"}
        return send(f"/api/v1{path}", body, content_type="application/json", headers=headers).json()

    return call


def days_ago(days):
    return timezone.localdate() - datetime.timedelta(days)


def page(table, route, **query):
    return text_of(table.client.get(reverse(route, args=[table.campaign.uid]), query))


def correction(table, session):
    return OpenForm(table, reverse("session_correct", args=[session.uid]))


def played(session):
    return list(session.attendance.values_list("character__name", "fate"))


def credit(*characters):
    return [fresh(character).adventures for character in characters]


# A fate belongs to a character.


@pytest.fixture
def fell_tonight(table, hesper):
    session = table.play(hesper, outcome="")
    adjustments.set_fate(table.referee, hesper, "dead")
    return session


def test_tapping_a_new_character_leaves_the_dead_one_dead(table, hesper, fell_tonight):
    wren = table.add("Bo", "Wren")
    OpenForm(table).send({seat_key(wren.player): wren.uid}, outcome="success")
    assert played(fell_tonight) == [("Hesper", "dead"), ("Wren", "")]
    assert (fresh(hesper).fate, fresh(wren).fate, credit(hesper, wren)) == ("dead", "", [0, 1])


def test_a_row_sent_with_the_fate_of_its_last_pick_does_not_kill_the_next(
    table, hesper, fell_tonight
):
    wren, seat, form = table.add("Bo", "Wren"), seat_key(hesper.player), OpenForm(table)
    del form.data[f"{seat}-{hesper.uid}"], form.data[f"{seat}-drawn"]
    form.send({seat: wren.uid, f"{seat}-fate": "dead"}, outcome="success")
    assert played(fell_tonight) == [("Hesper", "dead"), ("Wren", "")]


def test_a_death_marked_while_the_form_is_open_is_shown_and_kept(table, hesper):
    wren, session = table.add("Bo", "Wren"), table.play(hesper, outcome="")
    form = OpenForm(table)
    adjustments.set_fate(table.referee, hesper, "dead")
    form.send({seat_key(wren.player): wren.uid}, outcome="success")
    assert "someone else made this “Hesper (dead)”" in form.text
    form.send(outcome="success")
    assert played(session) == [("Hesper", "dead"), ("Wren", "")]


def test_with_no_script_a_fate_and_a_new_pick_sent_together_are_queried(table, hesper):
    wren, seat, form = table.add("Bo", "Wren"), seat_key(hesper.player), OpenForm(table)
    form.send({seat: wren.uid, f"{seat}-fate": "dead"}, outcome="success")
    assert "that fate is now set for Hesper" in form.text
    form.send(outcome="success")
    assert played(Session.objects.get()) == [("Hesper", "dead"), ("Wren", "")]


def test_the_referee_can_say_that_the_fallen_did_not_play(table, hesper, fell_tonight):
    wren, seat = table.add("Bo", "Wren"), seat_key(hesper.player)
    OpenForm(table).send({seat: wren.uid, f"{seat}-{hesper.uid}": "removed"}, outcome="success")
    assert (played(fell_tonight), fresh(hesper).fate) == ([("Wren", "")], "")


@pytest.mark.parametrize("names_the_dead", [False, True])
def test_the_api_keeps_a_death_in_a_running_session(
    table, api, hesper, fell_tonight, names_the_dead
):
    wren = table.add("Bo", "Wren")
    cast = [{"character": c.uid} for c in ([hesper, wren] if names_the_dead else [wren])]
    api("patch", f"/sessions/{fell_tonight.uid}", played=cast, outcome="success")
    assert played(fell_tonight) == [("Hesper", "dead"), ("Wren", "")]


def test_the_forecast_and_the_fallen_count_a_death_in_the_running_session(
    table, hesper, fell_tonight
):
    assert "Bo Nobody to play now." in page(table, "forecast")
    assert "Dead since session 1" in page(table, "hall")
    assert hesper not in party(table.campaign)


# A death marked on the sheet.


@pytest.fixture
def marked_dead(table, hesper, quill):
    """Session 1 is logged. Hesper dies in session 2, which isn't yet."""
    first = table.play(hesper, quill, outcome="failure")
    table.add("Bo", "Spare")
    adjustments.set_fate(table.referee, hesper, "dead")
    return first


def test_the_next_session_offers_a_death_marked_on_the_sheet(table, hesper, marked_dead):
    form = OpenForm(table)
    assert "Hesper has been marked as dead. Was that in this session?" in form.text
    form.send(outcome="success")
    assert played(Session.objects.get(number=2)) == [("Hesper", "dead"), ("Quill", "")]
    assert (fresh(hesper).fate, Adjustment.objects.count()) == ("dead", 0)
    assert "Dead since session 2" in page(table, "hall")
    undo(table.referee, Change.objects.latest("id"))
    assert (fresh(hesper).fate, Adjustment.objects.get().after) == ("dead", marked_dead)


def test_a_death_between_sessions_can_stay_there_and_is_not_offered_again(
    table, hesper, marked_dead
):
    OpenForm(table).send({f"{seat_key(hesper.player)}-{hesper.uid}": "removed"}, outcome="failure")
    assert played(Session.objects.get(number=2)) == [("Quill", "")]
    assert fresh(hesper).fate == "dead"
    assert "marked as dead" not in OpenForm(table).text


def test_cancelling_the_session_that_offered_a_death_keeps_the_death(table, hesper, marked_dead):
    OpenForm(table).send()
    session_states.cancel_session(table.referee, Session.objects.get(state="live"))
    assert fresh(hesper).fate == "dead"


def test_correcting_a_death_into_its_session_kills_once(table, hesper, quill, marked_dead):
    second, seat = table.play(quill, outcome="failure"), seat_key(hesper.player)
    form = correction(table, second)
    form.send({seat: hesper.uid, f"{seat}-fate": "dead"})
    assert "while dead" not in form.text
    assert (Adjustment.objects.count(), second.attendance.get(fate="dead").irregular) == (0, "")


def test_a_death_marked_while_the_next_form_is_open_is_offered_too(table, hesper):
    form = OpenForm(table)
    adjustments.set_fate(table.referee, hesper, "dead")
    form.send(outcome="failure")
    assert "Hesper was marked as dead just now." in form.text
    form.send(outcome="failure")
    assert played(Session.objects.get()) == [("Hesper", "dead")]


def test_a_forgotten_session_offers_a_death_marked_on_the_sheet(table, hesper, marked_dead):
    form = OpenForm(table, reverse("session_forgotten", args=[table.campaign.uid]))
    assert "Hesper has been marked as dead. Was that in this session?" in form.text
    form.send({f"{seat_key(hesper.player)}-{hesper.uid}": "dead"}, outcome="failure", place=2)
    form.agree()
    assert played(Session.objects.get(number=2)) == [("Hesper", "dead")]
    assert Adjustment.objects.count() == 0


def test_a_retirement_is_offered_but_not_assumed(table, hesper, quill):
    adjustments.set_fate(table.referee, hesper, "retired")
    form = OpenForm(table)
    assert "Hesper has been marked as retired" in form.text
    form.send(outcome="failure")
    assert played(Session.objects.get()) == [("Quill", "")]


def test_the_dead_of_an_imported_roster_are_not_offered(table):
    url = reverse("campaign_import", args=[table.campaign.uid])
    import_file(table.client, "Player,Character,Status\nBo,Hesper,dead\nBo,Wren,ready", url)
    assert "marked as dead" not in OpenForm(table).text


# Leaving someone out of the party.


def leave_out(character):
    return {f"{seat_key(character.player)}-out": "on"}


def test_being_left_out_holds_through_to_be_continued(table, hesper, quill):
    OpenForm(table).send(leave_out(hesper), outcome="continues", date="")
    OpenForm(table).send(outcome="continues", date="")
    OpenForm(table).send(outcome="success")
    assert (credit(hesper, quill), Check.objects.get().character) == ([0, 1], quill)
    OpenForm(table).send(outcome="success", same_evening="on")
    assert credit(hesper, quill) == [1, 2]


def test_being_left_out_holds_through_a_second_character(table, hesper, quill):
    wren, seat, form = table.add("Bo", "Wren"), seat_key(hesper.player), OpenForm(table)
    form.send(leave_out(hesper) | {seat: hesper.uid}, another=seat)
    form.send({seat: wren.uid})
    OpenForm(table).send(outcome="success")
    assert credit(hesper, wren, quill) == [0, 1, 1]


@pytest.mark.parametrize("carries_on", [False, True])
def test_being_left_out_holds_from_start_to_end(table, hesper, quill, carries_on):
    unfinished = table.play(hesper, quill, outcome="continues").adventure
    OpenForm(table).send(leave_out(hesper), adventure=unfinished.uid if carries_on else "")
    OpenForm(table).send(outcome="success")
    assert credit(hesper, quill) == [0, 1]


def test_being_left_out_can_be_taken_back(table, hesper, quill):
    first = table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="continues")
    OpenForm(table).send({f"left_out-{first.adventure.uid}": []}, outcome="success")
    assert credit(hesper, quill) == [1, 1]


def test_being_left_out_of_one_adventure_says_nothing_of_another(table, hesper, quill):
    table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="continues")
    other = table.play(hesper, outcome="continues").adventure
    OpenForm(table).send(adventure=other.uid, outcome="success")
    assert credit(hesper) == [1]


def test_being_left_out_does_not_pass_to_the_next_pick(table, hesper, quill):
    table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="")
    wren = table.add("Bo", "Wren")
    OpenForm(table).send({seat_key(wren.player): wren.uid}, outcome="success")
    assert credit(hesper, wren) == [0, 1]


@pytest.mark.parametrize("is_over", [False, True])
def test_a_correction_of_who_is_left_out_reaches_the_end(table, hesper, quill, is_over):
    first = table.play(hesper, quill, outcome="continues")
    table.play(quill, outcome="continues", adventure=first.adventure.uid)
    if is_over:
        OpenForm(table).send(outcome="success")
    form = correction(table, first)
    form.send(leave_out(hesper))
    if is_over:
        form.agree()
    else:
        OpenForm(table).send(outcome="success")
    assert credit(hesper, quill) == [0, 1]
    form = correction(table, first)
    form.send({f"{seat_key(hesper.player)}-out": []})
    form.agree()
    assert credit(hesper, quill) == [1, 1]


def test_being_left_out_holds_into_a_forgotten_ending(table, hesper, quill):
    first = table.play(Part(hesper.player, hesper, left_out=True), quill, outcome="continues")
    table.play(quill, adventure=first.adventure.uid, past=True, place=2)
    assert credit(hesper, quill) == [0, 1]


@pytest.mark.parametrize(("said", "adventures"), [({}, 0), ({"left_out": False}, 1)])
def test_the_api_holds_someone_out_until_it_is_unsaid(table, api, hesper, quill, said, adventures):
    log = f"/campaigns/{table.campaign.uid}/sessions"
    cast = [{"character": hesper.uid, "left_out": True}, {"character": quill.uid}]
    first = api("post", log, played=cast, outcome="continues")
    cast[0] = {"character": hesper.uid} | said
    api("post", log, played=cast, outcome="success", adventure=first["adventure"])
    assert credit(hesper, quill) == [adventures, 1]


# A forgotten session's house rules.


def change_rules(table, days, **rules):
    table.house_rules(**rules)
    latest = Change.objects.filter(pk=Change.objects.latest("id").pk)
    latest.update(created=timezone.now() - datetime.timedelta(days))


@pytest.fixture
def three_thresholds(table, hesper):
    """A check broke at 20 until 20 days ago, at 15 until 10 days ago, and at 12 since."""
    table.play(hesper, outcome="failure", date=days_ago(30))
    change_rules(table, 20, sanity_threshold=15)
    change_rules(table, 10, sanity_threshold=12)
    table.play(hesper, outcome="failure", date=days_ago(5))


@pytest.mark.parametrize(("days", "threshold"), [(40, 20), (25, 20), (15, 15), (7, 12), (2, 12)])
def test_a_forgotten_session_has_the_house_rules_of_its_date(
    table, hesper, three_thresholds, days, threshold
):
    session = table.play(hesper, past=True, date=days_ago(days))
    assert session.rules.sanity_threshold == threshold


@pytest.mark.parametrize(("undos", "threshold"), [(1, 20), (2, 23), (3, 20)])
def test_a_change_of_rules_counts_only_while_it_stands(table, hesper, undos, threshold):
    table.play(hesper, outcome="failure", date=days_ago(30))
    table.house_rules(sanity_threshold=23)
    for _ in range(undos):
        undo(table.referee, Change.objects.latest("id"))
    assert table.play(hesper, past=True, date=days_ago(0)).rules.sanity_threshold == threshold


def test_rules_that_are_older_than_their_entry_here_reach_a_forgotten_session(table, hesper):
    table.house_rules(rest_die=6)
    table.play(hesper, outcome="failure", date=days_ago(30))
    assert table.play(hesper, past=True, date=days_ago(20)).rules.rest_die == 6


def test_a_forgotten_sessions_rules_are_shown_and_can_be_corrected(table, hesper, three_thresholds):
    form = OpenForm(table, reverse("session_forgotten", args=[table.campaign.uid]))
    form.send({seat_key(hesper.player): hesper.uid}, outcome="success", date=days_ago(15))
    assert "other house rules than today's. A sanity check breaks at: 15 (today, 12)." in form.text
    form.agree()
    assert "A sanity check breaks at: 15 (today, 12)." in form.text
    session = Session.objects.get(number=2)
    table.roll(session, hesper, 12, 2)  # 12 + level 1 + streak 2 reaches 15

    form = correction(table, session)
    form.send(sanity_threshold=1)
    assert "Use a whole number from 2 to 40." in form.text
    form.send(sanity_threshold=20)
    assert "Hesper's check in session 2 would now hold." in form.text
    form.agree()
    assert (fresh(session).rules.sanity_threshold, Check.objects.get().broke) == (20, True)
    assert "a break at 20, so this roll would hold" in form.text
    assert "Sanity threshold: 15 → 20" in page(table, "activity")


def test_the_api_adds_a_forgotten_session_only_when_asked(table, api, hesper, three_thresholds):
    log = f"/campaigns/{table.campaign.uid}/sessions"
    night = {"played": [{"character": hesper.uid}], "outcome": "failure", "date": days_ago(15)}
    placed = api("post", log, **night, forgotten=True)
    assert (placed["number"], placed["house_rules"]["sanity_threshold"]) == (2, 15)
    last = api("post", log, **night)
    assert (last["number"], last["house_rules"]["sanity_threshold"]) == (4, 12)
    corrected = api("patch", f"/sessions/{placed['id']}", house_rules={"rest_die": 6})
    assert corrected["house_rules"] == placed["house_rules"] | {"rest_die": 6}
    refused = api("patch", f"/sessions/{placed['id']}", house_rules={"rest_die": 0})
    assert "use a number from 1 to 100" in refused["error"]["message"]


# Healing.


@pytest.mark.parametrize("first_outcome", ["continues", "failure", "success"])
def test_a_session_reopened_to_play_on_heals_when_it_is_won(table, hesper, first_outcome):
    session = table.play(hesper, outcome=first_outcome)
    session_states.reopen_session(table.referee, session)
    hit_points.change_hit_points(table.referee, hesper, -3)
    OpenForm(table).send(outcome="success")
    assert fresh(hesper).hp == 7


@pytest.mark.parametrize(("first_outcome", "hp"), [("success", 4), ("continues", 7)])
def test_last_months_session_heals_only_if_it_ends_anew(table, hesper, first_outcome, hp):
    session = table.play(hesper, outcome=first_outcome, date=days_ago(30))
    hit_points.change_hit_points(table.referee, hesper, -3)
    session_states.reopen_session(table.referee, session)
    OpenForm(table).send(outcome="success")
    assert fresh(hesper).hp == hp


def test_an_old_session_reopened_and_ended_heals_nobody(table, hesper):
    old, _ = table.play(hesper, outcome="failure"), table.play(hesper, outcome="continues")
    hit_points.change_hit_points(table.referee, hesper, -3)
    session_states.reopen_session(table.referee, old)
    table.play(hesper, session=old)
    assert fresh(hesper).hp == 4


# Two sessions on one date.


@pytest.fixture
def broke_today(table, hesper, quill):
    first = table.play(hesper, quill, date=days_ago(0))
    table.roll(first, hesper, 20, 2)
    return first


@pytest.mark.parametrize(("answer", "rest"), [("on", 2), ("no", 1)])
def test_a_second_session_on_one_date_asks(table, hesper, broke_today, answer, rest):
    form = OpenForm(table)
    assert "Is this the same evening as the session before?" in form.text
    form.send(outcome="failure", notes="Mine")
    assert "Session 1 has this date too." in form.text
    assert (Session.objects.count(), form.data["notes"]) == (1, ["Mine"])
    form.send(outcome="failure", same_evening=answer)
    assert (Session.objects.count(), fresh(hesper).rest) == (2, rest)


def test_a_session_on_another_date_is_not_asked_about(table, hesper):
    table.play(hesper, outcome="failure", date=days_ago(7))
    form = OpenForm(table)
    assert "Is this the same evening" not in form.text
    form.send(outcome="failure")
    assert Session.objects.count() == 2


def test_a_script_that_sends_the_form_is_not_asked_about_the_evening(table, quill, broke_today):
    sent = {seat_key(quill.player): quill.uid, "outcome": "failure", "date": days_ago(0)}
    table.client.post(reverse("session_new", args=[table.campaign.uid]), sent)
    assert Session.objects.count() == 2


def test_the_api_is_not_asked_about_the_evening(table, api, quill, broke_today):
    night = {"played": [{"character": quill.uid}], "outcome": "failure", "date": days_ago(0)}
    assert api("post", f"/campaigns/{table.campaign.uid}/sessions", **night)["number"] == 2


@pytest.fixture
def evening(table, hesper, quill):
    """Hesper has three sessions to sit out, and then comes an evening of three."""
    table.roll(table.play(hesper), hesper, 20, 3)
    return [table.play(quill, outcome="failure", same_evening=n > 0) for n in range(3)]


def marks(evening):
    return [fresh(session).same_evening for session in evening]


def test_deleting_the_first_of_an_evening_clears_the_next_mark(table, hesper, evening):
    confirm(table.client, reverse("session_cancel", args=[evening[0].uid]))
    assert (marks(evening[1:]), fresh(hesper).rest) == ([False, True], 2)
    confirm(table.client, reverse("session_restore", args=[evening[0].uid]))
    assert (marks(evening), fresh(hesper).rest) == ([False, True, True], 2)


def test_restoring_the_first_of_an_evening_marks_no_stranger(table, quill, evening):
    for session in evening:
        session_states.cancel_session(table.referee, session)
    weeks_later = table.play(quill, outcome="failure")
    session_states.restore_session(table.referee, evening[0])
    assert marks([weeks_later]) == [False]


def test_deleting_the_middle_of_an_evening_keeps_the_last_mark(table, hesper, evening):
    session_states.cancel_session(table.referee, evening[1])
    assert (marks(evening[2:]), fresh(hesper).rest) == ([True], 2)


def test_moving_the_first_of_an_evening_away_clears_the_next_mark(table, quill, evening):
    entry = table.entry(quill, outcome="failure", number=2, place=1)
    sessions.correct_session(table.referee, evening[0], entry)
    assert marks(evening[1:]) == [False, True]


def test_undoing_the_first_of_an_evening_clears_the_next_mark(table, evening):
    undo(table.referee, evening[0].changes.get())
    assert marks(evening[1:]) == [False, True]


# Plans.


def plan(table, hours, **facts):
    starts = timezone.now() + datetime.timedelta(hours=hours)
    return plans.plan_session(table.referee, table.campaign, {"starts": starts} | facts)


@pytest.mark.parametrize("tab", ["roster", "sessions"])
def test_both_buttons_lead_to_the_same_form(table, hesper, tab):
    planned = plan(table, 24 * 21)
    html = table.client.get(reverse(tab, args=[table.campaign.uid])).text
    assert reverse("session_new", args=[table.campaign.uid]) in html
    assert reverse("session_edit", args=[planned.uid]) not in html


@pytest.mark.parametrize("hours", [-23, 2, 23])
def test_logging_takes_a_plan_within_a_day(table, hesper, hours):
    later, tonight = plan(table, 24 * 7), plan(table, hours)
    form = OpenForm(table)
    assert "This is the game planned for" in form.text
    form.send(outcome="failure")
    assert (fresh(tonight).state, fresh(later).state) == ("closed", "planned")


@pytest.mark.parametrize("hours", [-25, 25, 24 * 21])
def test_logging_asks_about_any_other_plan(table, hesper, hours):
    planned, form = plan(table, hours), OpenForm(table)
    assert "Is this the game planned for" in form.text
    assert reverse("session_edit", args=[planned.uid]) in form.page.text
    form.send(outcome="failure")
    assert fresh(planned).is_planned
    assert ("Who's coming?" in page(table, "roster")) == (hours > 0)


def test_tonights_plan_can_be_passed_over(table, hesper):
    planned, new = plan(table, 20), reverse("session_new", args=[table.campaign.uid])
    OpenForm(table, f"{new}?number=1&unplanned").send(outcome="failure")
    assert (fresh(planned).is_planned, Session.objects.count()) == (True, 2)


@pytest.mark.parametrize(("answer", "state"), [("true", "closed"), ("false", "planned")])
def test_a_date_far_from_tonights_plan_is_asked_about(table, hesper, answer, state):
    tonight, form = plan(table, 2), OpenForm(table)
    form.send(outcome="failure", date=days_ago(4))
    assert "Say whether this is the planned game." in form.text
    form.send(outcome="failure", is_the_plan=answer)
    assert (fresh(tonight).state, Session.objects.filter(state="closed").count()) == (state, 1)


def test_a_plan_logged_late_goes_in_by_its_own_date(table, hesper):
    missed = plan(table, -24 * 7)
    table.play(hesper, outcome="failure", date=days_ago(0))
    form = OpenForm(table, reverse("session_edit", args=[missed.uid]))
    form.send(outcome="failure")
    form.agree()
    assert (fresh(missed).number, fresh(missed).date) == (1, days_ago(7))


def test_a_plan_started_by_mistake_becomes_a_plan_again(table, hesper):
    planned = plan(table, 2, notes="door code 4411")
    plans.answer(table.referee, planned, hesper.player, "yes", hesper)
    OpenForm(table).send(notes="So far")
    cancel = reverse("session_cancel", args=[planned.uid])
    [sent] = [
        form for form in every_form(OpenForm(table).page) if "ask" in form and "seen" not in form
    ]
    asked = table.client.post(cancel, sent)
    assert "The notes that you have typed since it started are dropped." in text_of(asked)
    assert fresh(planned).is_live
    shown = table.client.post(cancel, follow=True)
    assert "It is a plan again" in text_of(shown)
    assert "1 of 1 coming" in text_of(shown)
    assert (fresh(planned).state, fresh(planned).notes) == ("planned", "door code 4411")
    assert "No sessions yet" in page(table, "sessions")
    undo(table.referee, Change.objects.latest("id"))
    assert (fresh(planned).notes, played(planned)) == ("So far", [("Hesper", "")])


def test_a_plans_notes_stay_with_the_plan(table, hesper):
    planned = plan(table, 2, notes="door code 4411")
    OpenForm(table).send(outcome="failure")
    assert fresh(planned).notes == ""
    assert "4411" not in page(table, "sessions")
    assert "door code 4411" in text_of(table.client.get(reverse("plan", args=[planned.uid])))


# Session numbers.


def test_the_feed_gives_todays_numbers_and_none_to_a_deleted_session(table, hesper):
    doomed = table.play(hesper, outcome="failure", title="Doomed", notes="Rats")
    kept = table.play(hesper, title="Kept", notes="Rats")
    table.roll(kept, hesper, 3)
    session_states.reopen_session(table.referee, kept)
    undo(table.referee, Change.objects.latest("id"))
    journal.write_entry(
        table.referee, table.campaign, {"kind": "recap", "title": "Hull", "session": doomed}
    )
    session_states.cancel_session(table.referee, doomed)

    feed = page(table, "activity")
    for line in (
        "Ended a session: Doomed",
        "Deleted a session: Doomed",
        "Ended session 1: Kept",
        "Typed in Hesper's sanity check for session 1",
        "Undid: Reopened session 1",
    ):
        assert line in feed
    story = text_of(table.client.get(reverse("character_story", args=[hesper.uid])))
    assert "session 2" not in feed + story
    hits = table.client.get(reverse("journal", args=[table.campaign.uid]), {"q": "rats"})
    assert [hit.label for hit in hits.context["hits"]] == ["Session 1", "A deleted session"]
    assert "Recap · a deleted session" in page(table, "journal")
