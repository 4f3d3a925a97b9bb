import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import adjustments, hit_points, levels, session_states
from campaigns.actions.attendance import Part
from campaigns.models import Change, Character, Check, Session
from campaigns.queries.sessions import seat_key
from rules.engine.refusal import Refusal

from ..helpers import AWKWARD_NAME, OpenForm, Table, fresh, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


@pytest.fixture
def quill(table):
    return table.add("Theo", "Quill")


def test_the_form_is_prefilled_from_last_time(table, rook, quill):
    pike, zed = table.add("Mara", "Pike"), table.add("Zoë", "Zed")
    table.roll(table.play(rook, zed), rook, 20, 2)
    table.play(pike, quill, outcome="failure")
    newcomer = table.add("Idris", "Nine")
    shown = OpenForm(table).data
    picks = [shown[seat_key(c.player)] for c in (pike, quill, zed, newcomer)]
    assert picks == [[pike.uid], [quill.uid], [""], [newcomer.uid]]


def test_a_regular_player_is_expected_back_with_their_rested_character(table, rook, quill):
    table.roll(table.play(rook, quill), rook, 20, 1)
    table.play(quill)
    assert OpenForm(table).data[seat_key(rook.player)] == [rook.uid]


def test_going_back_to_a_sent_form_does_not_offer_the_next_session(table, rook):
    url = table.client.get(reverse("session_new", args=[table.campaign.uid])).url
    table.play(rook)
    assert "Session 1 is already logged" in text_of(table.client.get(url, follow=True))


def test_a_wholly_new_party_on_the_prefilled_adventure_is_queried_once(table, rook, quill):
    table.play(rook, outcome="continues", title="Hull")
    form = OpenForm(table)
    form.send({seat_key(rook.player): ""}, outcome="success")
    assert "None of these players has been on Hull" in form.text
    assert Session.objects.count() == 1
    form.send(outcome="success")
    assert (fresh(rook).adventures, fresh(quill).adventures) == (1, 1)


def test_a_resting_character_needs_the_override(table, rook):
    table.roll(table.play(rook), rook, 20, 2)
    seat, form = seat_key(rook.player), OpenForm(table)
    form.send({seat: rook.uid}, outcome="failure", notes="Don't lose this")
    assert "Rook is sitting out 2 more sessions" in form.page.context["form"].errors[seat][0]
    assert form.data["notes"] == ["Don't lose this"]
    form.send({f"{seat}-override": "on"}, outcome="failure")
    assert fresh(rook).rest == 2
    assert "fielded while resting" in text_of(
        table.client.get(Session.objects.get(number=2).get_absolute_url())
    )


def test_died_bring_in_another(table, rook, quill):
    seat, form = seat_key(quill.player), OpenForm(table)
    form.send(died=seat)
    assert "Earlier: Quill" in form.text
    assert "The death is saved, and session 1 is under way. You can undo that" in form.text
    form.send({f"{seat}-name": AWKWARD_NAME})
    assert "Dead · 0 adventures As of this session" in form.text
    OpenForm(table).send(outcome="success")
    spare = Character.objects.get(name=AWKWARD_NAME)
    assert (fresh(quill).fate, fresh(quill).adventures, spare.adventures) == ("dead", 0, 1)
    assert {check.character for check in Check.objects.all()} == {rook, spare}


def test_overlapping_adventures_are_chosen_on_the_form(table, rook, quill):
    assert "Carry on with" not in OpenForm(table).text
    hull = table.play(rook, table.add("Zoë", "Zed"), outcome="continues", title="Hull")
    table.play(quill, outcome="continues", title="Crater")
    form = OpenForm(table)
    cast = {seat_key(rook.player): rook.uid, seat_key(quill.player): ""}
    zed = Character.objects.get(name="Zed")
    form.send(cast, adventure=hull.adventure.uid, left_out=zed.uid, outcome="success")
    assert [fresh(c).adventures for c in (rook, quill, zed)] == [1, 0, 0]
    assert Check.objects.get().character == rook
    with pytest.raises(Refusal, match="That adventure is over"):
        table.play(rook, adventure=hull.adventure.uid)


def test_a_refresh_of_a_sent_form_has_no_second_effect(table, rook):
    form = OpenForm(table)
    for _ in range(2):
        form.send(outcome="success")
        assert "Roll the last check" in form.text
    assert Session.objects.count() == 1


def test_a_second_phone_is_told_that_the_session_was_logged(table, rook):
    first, second = OpenForm(table), OpenForm(table)
    first.send(outcome="success")
    second.send(outcome="success", notes="Mine")
    assert "the next session is now 2, not 1" in second.text
    assert (second.data["notes"], Session.objects.count()) == (["Mine"], 1)


def test_two_tabs_on_a_live_session_merge_or_show_both(table, rook, quill):
    session = table.play(rook, quill, outcome="")
    first, second = OpenForm(table), OpenForm(table)
    first.send({seat_key(quill.player): ""}, title="Theirs", notes="One\r\nTwo")
    second.send(title="Mine")
    assert "someone else made this “Theirs”" in second.text
    second.send()
    assert (fresh(session).title, fresh(session).notes) == ("Mine", "One\nTwo")
    assert session.attendance.get().character == rook


def test_reopening_and_saving_untouched_changes_nothing(table, rook, quill):
    zed = table.add("Zoë", "Zed")
    table.roll(table.play(zed), zed, 20, 3)
    session = table.play(rook, Part(quill.player, quill, "dead"), title="Hull")
    table.roll(session, rook, 19, 2)
    adjustments.adjust(table.referee, rook, {"level": 2}, "")
    adjustments.set_fate(table.referee, rook, "dead")
    hit_points.change_hit_points(table.referee, rook, -2)

    def facts():
        rows = (
            Character.objects.order_by("id"),
            Check.objects,
            session.attendance,
            Session.objects.order_by("id"),
        )
        return [list(table.values()) for table in rows]

    before = facts()
    table.client.post(reverse("session_reopen", args=[session.uid]))
    assert fresh(zed).rest == 3
    OpenForm(table).send(outcome="success")
    assert facts() == before


def test_a_roll_outlives_a_wrong_outcome(table, rook):
    session = table.play(rook)
    table.roll(session, rook, 19, 2)
    for outcome, rest in (("failure", 0), ("success", 2)):
        session_states.reopen_session(table.referee, session)
        table.play(rook, session=session, outcome=outcome)
        assert (fresh(rook).rest, len(fresh(rook).quirks)) == (rest, bool(rest))
    assert Check.objects.get().face == 19


def test_a_cancelled_session_counts_for_nothing_and_frees_its_number(table, rook, quill):
    table.roll(table.play(rook), rook, 20, 2)
    session_states.cancel_session(table.referee, table.play(quill, outcome=""))
    assert fresh(rook).rest == 2
    assert table.play(quill).number == 2


def test_a_campaign_under_way_carries_on_its_numbering(db):
    table = Table(earlier_sessions=11)
    rook = table.add("Mara", "Rook")
    adjustments.adjust(table.referee, rook, {"rest": 2}, "Broke in session 11")
    assert "back for 14" in text_of(table.client.get(table.campaign.get_absolute_url()))
    assert table.play(table.add("Mara", "Pike")).number == 12


def test_a_level_taken_as_a_session_starts_counts_for_its_check(table, rook, quill):
    for character in (rook, quill):
        adjustments.adjust(table.referee, character, {"adventures": 2}, "Earlier play")
    form = OpenForm(table)
    form.send(level_ups=f"{quill.uid}:2")
    assert "Rook has level 2 waiting" in form.text
    levels.take_level(table.referee, rook, 2)
    OpenForm(table).send(outcome="success")
    assert [check.due_level for check in Check.objects.all()] == [2, 2]


@pytest.mark.parametrize(
    ("outcome", "days_ago", "hp"),
    [("success", 0, 7), ("failure", 1, 7), ("continues", 0, 4), ("success", 30, 4)],
)
def test_a_party_heals_when_its_adventure_ends_unless_entered_late(
    table, rook, outcome, days_ago, hp
):
    hit_points.change_hit_points(table.referee, rook, -3)
    table.play(rook, outcome=outcome, date=timezone.localdate() - datetime.timedelta(days_ago))
    assert fresh(rook).hp == hp


def test_each_session_keeps_its_house_rules(table, rook, quill):
    first = table.play(rook)
    table.house_rules(sanity_threshold=10, rest_counts="sessions-attended")
    assert not table.roll(first, rook, 12).broke
    assert table.roll(table.play(rook), rook, 12, 2).broke
    table.play(quill)
    assert "Sits out 2 more of Mara's games" in text_of(
        table.client.get(table.campaign.get_absolute_url())
    )
    table.house_rules(rest_counts="every-session")
    table.play(quill)
    assert fresh(rook).rest == 1


@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [("date", "31/2/26", "year-month-day"), ("notes", "x" * 50_001, "At most 50000")],
    ids=["date", "notes"],
)
def test_bad_input_is_marked_and_kept(table, rook, field, typed, message):
    form = OpenForm(table)
    form.send({field: typed}, outcome="success")
    assert message in form.page.context["form"].errors[field][0]
    assert (form.data[field], Session.objects.count()) == ([typed], 0)


def test_the_log_is_paged_newest_first(table, rook):
    for _ in range(11):
        table.play(rook, outcome="failure")
    url = reverse("sessions", args=[table.campaign.uid])
    pages = [table.client.get(url, {"page": page}).context["sessions"] for page in (1, 2)]
    assert [[session.number for session in page] for page in pages] == [[*range(11, 1, -1)], [1]]


def test_an_action_records_who_changed_what_and_raises_the_revision(table, rook):
    revision = fresh(table.campaign).revision
    table.play(rook, title="Hull")
    change = Change.objects.latest("id")
    assert (change.person, change.summary) == (table.referee, "Ended session 1")
    assert change.after["title"] == "Hull"
    assert fresh(table.campaign).revision > revision


def test_a_death_can_be_undone_by_its_player_only_until_the_session_closes(table, rook):
    mara, dies = table.holder("Mara"), Part(rook.player, rook, "dead")
    session = table.play(dies, outcome="")
    adjustments.set_fate(mara, rook, "")
    assert session.attendance.get().fate == ""
    table.play(dies, session=session)
    with pytest.raises(Refusal, match="only the referee"):
        adjustments.set_fate(mara, rook, "")
    adjustments.set_fate(table.referee, rook, "")
    assert fresh(rook).standing.status == "owed"


def test_an_adjustment_during_a_reopened_session_comes_last(table, rook):
    session = table.play(rook)
    adjustments.adjust(table.referee, rook, {"rest": 3}, "First thought")
    session_states.reopen_session(table.referee, session)
    adjustments.adjust(table.referee, rook, {"rest": 1}, "Second thought")
    table.play(rook, session=session)
    assert fresh(rook).rest == 1
