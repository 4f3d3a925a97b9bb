"""Whether a session counts: reopening, cancelling and restoring."""

from typing import Any

from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Session
from ..models.base import MAX_SESSIONS
from ..models.kinds import Kind
from ..queries import sessions
from .edits import update
from .positions import at_the_end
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
    writer.record(Kind.SESSION_STATE, f"{verb} {name}", session=session, before=before, after=after)


def check_none_running(campaign: Campaign) -> None:
    if live := sessions.live_session(campaign):
        raise Refusal(f"Session {live.number} is already running. End that first.")


def new_session(campaign: Campaign, **values: Any) -> Session:
    if campaign.sessions.count() >= MAX_SESSIONS:
        raise Refusal(f"A campaign can have at most {MAX_SESSIONS:,} sessions.")
    return Session(campaign=campaign, adventure=campaign.adventures.create(), **values)
