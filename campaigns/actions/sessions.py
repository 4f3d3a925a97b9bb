"""Logging a session: starting it, ending it, entering it late or correcting it."""

import datetime
from dataclasses import asdict, dataclass, field

from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Adventure, Campaign, Character, Person, Session
from ..models.kinds import Kind
from ..queries import sessions
from ..queries.versions import Facts, Version, merge
from . import positions, session_states
from .attendance import Part, party_facts, store_attendance
from .edits import changed, has_edits, insert, update
from .hit_points import heal_party
from .levels import take_level
from .one_use import repeat_gives_first_result
from .roster import refold
from .writing import in_campaign

# A game can run past midnight, or be written up the morning after.
A_DAY = datetime.timedelta(days=1)


@dataclass(frozen=True)
class SessionEntry:
    parts: list[Part]
    outcome: str = ""  # empty keeps the session running
    number: int | None = None  # the one that the referee believes they are logging
    date: datetime.date | None = None
    title: str = ""
    notes: str = ""
    same_evening: bool = False
    adventure: str = ""  # the uid of one under way; empty begins a new one
    left_out: list[str] = field(default_factory=list)  # uids from its earlier sessions' party
    level_ups: list[tuple[Character, int]] = field(default_factory=list)
    # A correction, or a forgotten session: who can play today doesn't come into it.
    past: bool = False
    place: int | None = None  # the number to give it; a forgotten session otherwise goes by date


@repeat_gives_first_result
def save_session(
    person: Person,
    campaign: Campaign,
    entry: SessionEntry,
    *,
    session: Session | None = None,
    seen: Version | None = None,
    key: str = "",
) -> Session:
    """With no session, or a planned one, this starts it. An outcome closes it."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign = viewer.campaign
        if entry.outcome not in Session.Outcome.values and (entry.outcome or entry.past):
            raise Refusal("Say how it ended: in success or failure, or to be continued.", "outcome")
        session = session and campaign.sessions.get(pk=session.pk)
        stored: Facts = {}
        if session is None or session.is_planned:
            session, seen = _start(campaign, session, entry), None
        else:
            _check_state(session, entry)
            stored = sessions.session_facts(session) | {"number": session.number}
            if entry.place not in (None, entry.number):
                positions.move(session, entry.place)
        ends_tonight = bool(entry.outcome) and not entry.past and not session.was_closed
        facts = merge(seen, _typed_facts(person, session, entry), stored)
        _store(session, facts, entry)
        for character, level in entry.level_ups:
            take_level(person, character, level)
            # It counts for this session, even one that this form closes.
            for row in session.attendance.filter(character=character):
                update(row, {"level": level})
        if entry.outcome:
            rules = asdict(campaign.rules) if ends_tonight else session.house_rules
            update(
                session,
                {"state": Session.State.CLOSED, "outcome": facts["outcome"], "house_rules": rules},
            )
        refold(campaign)
        session.refresh_from_db()
        if ends_tonight and entry.outcome != Session.Outcome.CONTINUES and not _is_late(session):
            heal_party(writer, session)
        if entry.past and not has_edits():
            return session
        kind, verb = _deed(entry, is_new=not stored)
        before, after = changed(stored, facts | {"number": session.number})
        summary = f"{verb} session {session.number}"
        writer.record(kind, summary, session=session, before=before, after=after)
        return session


def _deed(entry: SessionEntry, *, is_new: bool) -> tuple[str, str]:
    if entry.past:
        return (Kind.SESSION_CLOSE, "Added") if is_new else (Kind.SESSION_CORRECT, "Corrected")
    if entry.outcome:
        return Kind.SESSION_CLOSE, "Ended"
    return Kind.SESSION_SAVE, "Started" if is_new else "Changed"


def _check_state(session: Session, entry: SessionEntry) -> None:
    if entry.past and not session.is_closed:
        raise Refusal(f"Session {session.number} has been reopened or deleted meanwhile.")
    if not entry.past and not session.is_live:
        raise Refusal(f"Session {session.number} is no longer running. Correct it from its page.")


def _start(campaign: Campaign, planned: Session | None, entry: SessionEntry) -> Session:
    if not entry.past:
        session_states.check_none_running(campaign)
        number = sessions.number_after(sessions.last_closed(campaign), campaign)
        if entry.number not in (None, number):
            raise Refusal(
                f"The log changed while this form was open, and the next session is now {number}, "
                f"not {entry.number}. If this is a different session, send it again."
            )
    position = (
        positions.in_the_past(campaign, entry.place, entry.date)
        if entry.past
        else positions.at_the_end(campaign)
    )
    following = campaign.sessions.filter(state=Session.State.CLOSED, position__gt=position)
    neighbour = following.order_by("position").first()  # played under much the same rules
    values = {
        "position": position,
        "state": Session.State.CLOSED if entry.outcome else Session.State.LIVE,
        "house_rules": neighbour.house_rules if neighbour else asdict(campaign.rules),
    }
    if planned is None:
        session = insert(session_states.new_session(campaign, **values))
        positions.fill_gap(session, entry.place)
        return session
    update(planned, values | {"created": timezone.now()})
    return planned


def _typed_facts(person: Person, session: Session, entry: SessionEntry) -> Facts:
    facts = {
        "date": entry.date and entry.date.isoformat(),
        "title": entry.title,
        "notes": entry.notes,
        "same_evening": entry.same_evening,
        "adventure": entry.adventure,
    }
    if entry.outcome:
        facts["outcome"] = entry.outcome
    return facts | party_facts(person, session.campaign, entry.parts, entry.left_out)


def _store(session: Session, facts: Facts, entry: SessionEntry) -> None:
    values = {name: facts[name] for name in ("title", "notes", "same_evening")}
    values["date"] = facts["date"] and datetime.date.fromisoformat(facts["date"])
    update(session, values | {"adventure": _adventure(session, facts["adventure"], entry)})
    store_attendance(session, facts, entry.parts, past=entry.past or session.was_closed)


def _adventure(session: Session, uid: str, entry: SessionEntry) -> Adventure:
    adventures = session.campaign.adventures
    if not uid:
        return session.adventure if sessions.is_whole_adventure(session) else adventures.create()
    adventure = adventures.filter(uid=uid).first()
    open_to_it = entry.past or session.was_closed or adventure == session.adventure
    if adventure is None or (not open_to_it and sessions.has_ended(adventure)):
        raise Refusal("That adventure is over. Choose another, or a new one.", "adventure")
    return adventure


def _is_late(session: Session) -> bool:
    return bool(session.date and session.date + A_DAY < timezone.localdate(session.created))
