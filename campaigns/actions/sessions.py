"""Starting, ending and reopening sessions."""

import datetime
from dataclasses import asdict, dataclass, field

from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Adventure, Campaign, Character, Person, Session
from ..models.base import MAX_SESSIONS
from ..queries import sessions
from ..queries.characters import characters_in
from ..queries.versions import Facts, Version, merge
from .attendance import Part, party_facts, store_attendance
from .hit_points import heal_party
from .levels import take_level
from .roster import refold
from .writing import Writer, changed, in_campaign, spent, update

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
    adventure: str = ""  # the uid of an unfinished one; empty begins a new one
    left_out: list[str] = field(default_factory=list)  # uids from its earlier sessions' party
    level_ups: list[tuple[Character, int]] = field(default_factory=list)


def save_session(
    person: Person,
    campaign: Campaign,
    entry: SessionEntry,
    *,
    session: Session | None = None,
    seen: Version | None = None,
    key: str = "",
) -> Session:
    """Start a session, or change the running one. An outcome closes it."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign = viewer.campaign
        if (done := spent(person, key)) and done.session:
            return done.session
        stored: Facts = {}
        if session:
            session = _still_running(campaign, session)
            stored = sessions.session_facts(session)
        else:
            session, seen = _start(campaign, entry.number), None
        facts = merge(seen, _typed_facts(person, session, entry), stored)
        _store(session, facts, entry)
        for character, level in entry.level_ups:
            take_level(person, character, level)
            # Ticked on this form, it counts for this session even if that is a reopened one.
            session.attendance.filter(character=character).update(level=level)
        if entry.outcome:
            stored["outcome"], facts["outcome"] = session.outcome, entry.outcome
            _close(writer, session, entry.outcome)
        verb = "Ended" if entry.outcome else "Changed" if stored else "Started"
        before, after = changed(stored, facts)
        writer.record(
            "session.close" if entry.outcome else "session.save",
            f"{verb} session {session.number}",
            session=session,
            before=before,
            after=after,
            key=key,
        )
        return session


def reopen_session(person: Person, session: Session) -> None:
    """The session counts for nothing until it is ended again. Its rolls are kept."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if session.is_live:
            return
        if not sessions.can_reopen(session):
            raise Refusal("Only the last session can be reopened, and only while none is running.")
        _set_state(writer, session, Session.State.LIVE, "Reopened")
        refold(viewer.campaign)


def cancel_session(person: Person, session: Session) -> None:
    """It stays in the log, counts for nothing and gives up its number."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = _still_running(viewer.campaign, session)
        _set_state(writer, session, Session.State.CANCELLED, "Cancelled")
        session.adjustments.update(after=sessions.last_closed(viewer.campaign))


def _set_state(writer: Writer, session: Session, state: str, verb: str) -> None:
    before, after = {"state": session.state}, {"state": state}
    update(session, after)
    summary = f"{verb} session {session.number}"
    writer.record("session.state", summary, session=session, before=before, after=after)


def _still_running(campaign: Campaign, session: Session) -> Session:
    live = sessions.live_session(campaign)
    if live is None or live != session:
        raise Refusal(f"Session {session.number} is no longer running. Reopen it to change it.")
    return live


def _start(campaign: Campaign, expected: int | None) -> Session:
    if live := sessions.live_session(campaign):
        raise Refusal(f"Session {live.number} is already running. End it before logging another.")
    number = sessions.number_after(sessions.last_closed(campaign), campaign)
    if expected not in (None, number):
        raise Refusal(
            f"The log changed while this form was open, and the next session is now {number}, "
            f"not {expected}. If this is a different session, send it again."
        )
    if campaign.sessions.count() >= MAX_SESSIONS:
        raise Refusal(f"A campaign can have at most {MAX_SESSIONS:,} sessions.")
    return campaign.sessions.create(
        number=number, adventure=campaign.adventures.create(), house_rules=asdict(campaign.rules)
    )


def _typed_facts(person: Person, session: Session, entry: SessionEntry) -> Facts:
    return {
        "date": entry.date and entry.date.isoformat(),
        "title": entry.title,
        "notes": entry.notes,
        "same_evening": entry.same_evening,
        "adventure": entry.adventure,
    } | party_facts(person, session.campaign, entry.parts, entry.left_out)


def _store(session: Session, facts: Facts, entry: SessionEntry) -> None:
    campaign, earlier_adventure = session.campaign, session.adventure
    values = {name: facts[name] for name in ("title", "notes", "same_evening")}
    values["date"] = facts["date"] and datetime.date.fromisoformat(facts["date"])
    update(session, values)
    update(session, {"adventure": _adventure(session, facts["adventure"])})
    if not earlier_adventure.sessions.exists():
        earlier_adventure.delete()
    store_attendance(session, facts, entry.parts)
    session.left_out.set(characters_in(campaign).filter(uid__in=facts["left_out"]))


def _adventure(session: Session, uid: str) -> Adventure:
    adventures = session.campaign.adventures
    if uid:
        adventure = adventures.filter(uid=uid).first()
        if adventure is None or sessions.has_ended(adventure):
            raise Refusal("That adventure is over. Choose another, or a new one.", "adventure")
        return adventure
    adventure = session.adventure if sessions.begins_its_adventure(session) else adventures.create()
    adventure.name = session.name_for_adventure
    adventure.save()
    return adventure


def _close(writer: Writer, session: Session, outcome: str) -> None:
    if outcome not in Session.Outcome.values:
        raise Refusal("A session ends in success or failure, or its adventure continues.")
    ends_tonight = not session.was_closed and not _is_late(session)
    rules = session.house_rules if session.was_closed else asdict(session.campaign.rules)
    update(session, {"state": Session.State.CLOSED, "outcome": outcome, "house_rules": rules})
    refold(session.campaign)
    if ends_tonight and outcome != Session.Outcome.CONTINUES:
        heal_party(writer, session)


def _is_late(session: Session) -> bool:
    if session.date is None:
        return False
    previous = sessions.last_closed(session.campaign)
    out_of_order = bool(previous and previous.date and session.date < previous.date)
    return out_of_order or session.date + A_DAY < timezone.localdate(session.created)
