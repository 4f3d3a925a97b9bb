"""A change in one line. Sessions get renumbered, so a line that names one is made when read."""

from ..models import Change, Character, Check, Session
from ..models.kinds import Kind
from .versions import Facts

ABOUT_A_SESSION = (Kind.SESSION_SAVE, Kind.SESSION_CLOSE, Kind.SESSION_CORRECT, Kind.SESSION_STATE)
ABOUT_A_CHECK = (Kind.CHECK_ROLL, Kind.CHECK_CHANGE)
NAMES_A_SESSION = ABOUT_A_SESSION + ABOUT_A_CHECK


def headline(change: Change) -> str:
    """Return the change's summary, with its session's number as it is today."""
    original = change.after.get("original", {}) if change.kind == Kind.UNDO else {}
    if original.get("kind") in NAMES_A_SESSION:
        facts = {name: original.get(name) for name in ("kind", "before", "after")}
        undone = Change(**facts, session=change.session, character=change.character)
        return undo_headline(headline(undone), is_redo=bool(change.after.get("is_redo")))
    if change.kind in ABOUT_A_SESSION:
        return session_headline(change.kind, change.before, change.after, change.session)
    if change.kind in ABOUT_A_CHECK:
        return check_headline(change.before, change.after, change.session, change.character)
    return change.summary


def undo_headline(original: str, *, is_redo: bool) -> str:
    return f"{'Redid' if is_redo else 'Undid'}: {original}"


def session_headline(kind: str, before: Facts, after: Facts, session: Session | None) -> str:
    if kind == Kind.SESSION_STATE:
        verb = _state_verb(before.get("state"), after.get("state"))
    elif kind == Kind.SESSION_CORRECT:
        verb = "Corrected"
    elif kind == Kind.SESSION_CLOSE:
        verb = "Added" if after.get("forgotten") else "Ended"
    else:
        had_no_number = "number" in before and before["number"] is None
        verb = "Started" if had_no_number else "Changed"
    return f"{verb} {_name_of(session)}"


def check_headline(
    before: Facts, after: Facts, session: Session | None, character: Character | None
) -> str:
    if after.get("state") == Check.State.WAIVED:
        verb = "Waived"
    elif before.get("state") != Check.State.ROLLED:
        verb = "Typed in" if after.get("typed") else "Rolled"
    elif any(before.get(name) != after.get(name) for name in ("level", "streak", "threshold")):
        verb = "Re-judged"
    else:
        verb = "Corrected"
    whose = f"{character.name}'s" if character else "a"
    return f"{verb} {whose} sanity check for {_name_of(session)}"


def _state_verb(was: object, now: object) -> str:
    if was == Session.State.CANCELLED:
        return "Restored"
    if now == Session.State.LIVE:
        return "Reopened"
    if now == Session.State.PLANNED:
        return "Took back the start of"
    return "Deleted" if was == Session.State.CLOSED else "Cancelled"


def _name_of(session: Session | None) -> str:
    if session and session.has_number:
        return f"session {session.number}"
    was_only_planned = session and session.starts and not session.was_closed
    return "a planned session" if was_only_planned else "a session"
