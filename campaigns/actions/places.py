"""A session's place in the log, and whether it counts there.

Order is kept as a position, so that inserting or moving a session changes one fact. Numbers are
derived from it by the fold.
"""

import datetime
from typing import Any

from django.db.models import Max

from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Session
from ..models.base import MAX_SESSIONS
from ..queries import sessions
from .edits import update
from .roster import refold
from .writing import Writer, in_campaign


def reopen_session(person: Person, session: Session) -> None:
    """It counts for nothing until it is ended again. Its rolls are kept."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if session.is_closed:
            check_none_running(viewer.campaign)
            _set_state(writer, session, Session.State.LIVE, "Reopened")


def cancel_session(person: Person, session: Session) -> None:
    """Cancel or delete. It stays on record, counts for nothing and gives up its number."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if session.state != Session.State.CANCELLED:
            _set_state(
                writer,
                session,
                Session.State.CANCELLED,
                "Deleted" if session.is_closed else "Cancelled",
            )


def restore_session(person: Person, session: Session) -> Session:
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if session.state == Session.State.CANCELLED:
            state = Session.State.CLOSED if session.was_closed else Session.State.PLANNED
            if not session.was_closed and session.attendance.exists():
                check_none_running(viewer.campaign)
                update(session, {"position": at_the_end(viewer.campaign)})
                state = Session.State.LIVE
            _set_state(writer, session, state, "Restored")
        return session


def _set_state(writer: Writer, session: Session, state: str, verb: str) -> None:
    before, after = {"state": session.state}, {"state": state}
    update(session, after)
    refold(session.campaign)
    session.refresh_from_db()
    name = f"session {session.number}" if session.attendance.exists() else "a planned session"
    writer.record("session.state", f"{verb} {name}", session=session, before=before, after=after)


def check_none_running(campaign: Campaign) -> None:
    if live := sessions.live_session(campaign):
        raise Refusal(f"Session {live.number} is already running. End that first.")


def new_session(campaign: Campaign, **values: Any) -> Session:
    if campaign.sessions.count() >= MAX_SESSIONS:
        raise Refusal(f"A campaign can have at most {MAX_SESSIONS:,} sessions.")
    return Session(campaign=campaign, adventure=campaign.adventures.create(), **values)


def at_the_end(campaign: Campaign) -> float:
    return float(campaign.sessions.aggregate(last=Max("position"))["last"] or 0) + 1


def move(session: Session, number: int | None) -> None:
    """Adjustments made after it stay where they were in the log."""
    earlier = session.campaign.sessions.filter(
        state__in=Session.NUMBERED, position__lt=session.position
    )
    predecessor = earlier.order_by("position").last()
    for adjustment in session.adjustments.all():
        update(adjustment, {"after": predecessor})
    update(session, {"position": in_the_past(session.campaign, number, None, moving=session)})


def in_the_past(
    campaign: Campaign,
    number: int | None,
    date: datetime.date | None,
    moving: Session | None = None,
) -> float:
    """The position that gives this number, or else the one that this date calls for."""
    others = campaign.sessions.filter(state__in=Session.NUMBERED).order_by("position", "id")
    rows = [
        row
        for row in others.values_list("position", "date", "outcome", "id")
        if row[3] != (moving and moving.pk)
    ]
    first, played = campaign.earlier_sessions + 1, sum(bool(row[2]) for row in rows)
    if number is not None:
        index = number - first
        if not 0 <= index <= played:
            raise Refusal(f"Choose a number from {first} to {first + played}.", "place")
    elif date is not None:
        index = next((i for i, row in enumerate(rows[:played]) if row[1] and row[1] > date), played)
    else:
        raise Refusal("Give its date, or its number in the log.", "date")
    if index == len(rows):
        return at_the_end(campaign)
    upper = rows[index][0]
    lower = rows[index - 1][0] if index else upper - 2
    if lower < (middle := (lower + upper) / 2) < upper:
        return middle
    _spread_out(campaign)
    return in_the_past(campaign, number, date, moving)


def _spread_out(campaign: Campaign) -> None:
    """After some fifty insertions at one spot, no float is left between the neighbours."""
    every = list(campaign.sessions.order_by("position", "id").only("position"))
    for position, session in enumerate(every, 1):
        session.position = position
    Session.objects.bulk_update(every, ["position"], batch_size=500)
