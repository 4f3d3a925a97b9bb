"""Whether a session counts: reopening, cancelling and restoring."""

from typing import Any

from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Session
from ..models.base import MAX_SESSIONS
from ..models.kinds import Kind
from ..queries import sessions
from ..queries.evening import AN_EVENING
from ..queries.headlines import session_headline
from ..queries.versions import Facts
from . import positions, series, side_by_side
from .edits import remove, update
from .roster import refold_edited
from .writing import Writer, in_campaign


def reopen_session(person: Person, session: Session, *, another_table: bool = False) -> None:
    """Reopen a closed session.

    It keeps its rolls, but counts for nothing until it is ended again. With `another_table`, an
    open table may reopen it beside a session that is running.
    """
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if session.is_closed:
            _sit_down_again(session, another_table=another_table)
            update(session, {"ended": None})
            _set_state(writer, session, Session.State.LIVE)


def cancel_session(person: Person, session: Session) -> None:
    """Cancel or delete. It stays on record, counts for nothing and gives up its number.

    A plan that was started, and never ended, becomes a plan again.
    """
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        side_by_side.pour_purse(session)
        if session.is_a_started_plan:
            positions.leave_evening(session)
            _back_to_plan(session)
            _set_state(writer, session, Session.State.PLANNED)
        elif session.state != Session.State.CANCELLED:
            follower = positions.leave_evening(session) if session.has_number else None
            _set_state(writer, session, Session.State.CANCELLED, follower=follower)


def restore_session(person: Person, session: Session, *, another_table: bool = False) -> Session:
    """Return the session, restored. One that was never ended is under way again, as the latest."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if session.state == Session.State.CANCELLED:
            state = Session.State.CLOSED if session.was_closed else Session.State.PLANNED
            deletion = session.changes.filter(kind=Kind.SESSION_STATE).last()
            follower = deletion.after.get("followed_by") if deletion else None
            if not session.was_closed and session.attendance.exists():
                _sit_down_again(session, another_table=another_table)
                if viewer.campaign.kind == Campaign.Kind.OPEN:
                    update(session, {"same_evening": _rejoins_an_evening(session, follower)})
                update(session, {"position": positions.at_the_end(viewer.campaign)})
                state = Session.State.LIVE
            if follower:
                positions.rejoin_evening(session, follower)
            _set_state(writer, session, state)
        return session


def _sit_down_again(session: Session, *, another_table: bool) -> None:
    if not another_table:
        check_none_running(session.campaign)
    update(session, side_by_side.take_a_table(session.campaign, (), wanted=session.table))
    side_by_side.check_party_is_free(session)


def _rejoins_an_evening(session: Session, follower: str | None) -> bool:
    """Return whether a session that goes to the end of the log has its evening counted already.

    `follower` is the uid of the session that began to count it when this one was cancelled.
    """
    if side_by_side.shares_the_evening(session.campaign):
        return True
    last = sessions.last_closed(session.campaign)
    is_that_evening = last is not None and abs(last.created - session.created) < AN_EVENING
    return is_that_evening and bool(session.same_evening or follower)


def _back_to_plan(session: Session) -> None:
    remove(*session.attendance.all(), *Session.left_out.through.objects.filter(session=session))
    if not sessions.is_whole_adventure(session):
        update(session, {"adventure": session.campaign.adventures.create()})
    notes = {"notes": session.plan_notes or session.notes, "plan_notes": ""}
    update(session, notes | {"date": None, "same_evening": False, "minutes": 0})


def _set_state(
    writer: Writer, session: Session, state: str, *, follower: Session | None = None
) -> None:
    """Change a session's state, fold the log again, and record the change.

    `follower` is a session that was on the same evening, and has lost its mark.
    """
    before: Facts = {"state": session.state}
    after: Facts = {"state": state}
    update(session, after)
    if session.series_id:
        series.keep_planned(session.campaign)
    refold_edited(session.campaign)
    session.refresh_from_db()
    if follower:
        after["followed_by"] = follower.uid
    summary = session_headline(Kind.SESSION_STATE, before, after, session)
    writer.record(Kind.SESSION_STATE, summary, session=session, before=before, after=after)


def check_none_running(campaign: Campaign) -> None:
    if live := sessions.live_session(campaign):
        raise Refusal(f"Session {live.number} is already running. End that first.")


def new_session(campaign: Campaign, **values: Any) -> Session:
    if campaign.sessions.count() >= MAX_SESSIONS:
        raise Refusal(f"A campaign can have at most {MAX_SESSIONS:,} sessions.")
    return Session(campaign=campaign, adventure=campaign.adventures.create(), **values)
