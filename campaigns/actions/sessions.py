"""Logging a session: starting it, ending it, entering a forgotten one, or correcting one."""

import datetime
from dataclasses import asdict, dataclass, field, replace

from django.utils import timezone

from rules.engine.house_rules import HouseRules
from rules.engine.refusal import Refusal

from ..access import Viewer
from ..models import Adventure, Campaign, Character, Person, Player, Session
from ..models.kinds import Kind
from ..queries import sessions
from ..queries.evening import is_in_the_past
from ..queries.headlines import session_headline
from ..queries.past_rules import rules_on
from ..queries.plans import A_DAY
from ..queries.versions import Facts, Version, merge
from . import attendance, positions, series, session_states, side_by_side
from .attendance import Part, WalkIn
from .edits import changed, has_edits, insert, update
from .hit_points import heal_party
from .levels import take_level
from .one_use import repeat_gives_first_result
from .roster import refold_edited
from .writing import Writer, in_campaign


@dataclass(frozen=True)
class SessionEntry:
    parts: list[Part]
    outcome: str = ""  # empty keeps the session running
    number: int | None = None  # the one that the referee believes they are logging
    date: datetime.date | None = None
    title: str = ""
    notes: str = ""
    same_evening: bool | None = False  # None asks, if the session before has the same date
    adventure: str = ""  # the uid of one under way; empty begins a new one
    left_out: list[str] = field(default_factory=list)  # uids from its earlier sessions' party
    level_ups: list[tuple[Character, int]] = field(default_factory=list)
    past: bool = False  # makes `save_session` correct a session, or add a forgotten one
    place: int | None = None  # the number to give it; a forgotten session otherwise goes by date
    # Whoever was left out of the party stays out, unless their uid is here.
    put_back: list[str] = field(default_factory=list)
    # Whoever has died or retired in a running session stays in it, unless their uid is here.
    taken_out: list[str] = field(default_factory=list)
    # For a past session, any of `sessions.SESSION_RULES` that it was played under.
    house_rules: Facts = field(default_factory=dict)
    walk_ins: list[WalkIn] = field(default_factory=list)  # who join the campaign, and play
    another_table: bool = False  # lets an open table start it beside a session that is running


class SameEveningUnknown(Refusal):
    """A request to say whether a session was on the same evening as the one before.

    Rest counters depend on the answer, so it is never guessed.
    """


@repeat_gives_first_result
def start_session(
    person: Person,
    campaign: Campaign,
    entry: SessionEntry,
    *,
    session: Session | None = None,
    seen: Version | None = None,
) -> Session:
    """Start a new or a planned session. For one that is running, save the changes to it."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        session, entry, stored = _running(viewer, entry, session)
        facts = _store_play(writer, session, entry, stored, seen)
        refold_edited(viewer.campaign)
        return _record(writer, Kind.SESSION_SAVE, session, stored, facts)


@repeat_gives_first_result
def end_session(
    person: Person,
    campaign: Campaign,
    entry: SessionEntry,
    *,
    session: Session | None = None,
    seen: Version | None = None,
) -> Session:
    """End the running session. A new or a planned one is started and ended in one step."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        _check_outcome(entry)
        session, entry, stored = _running(viewer, entry, session)
        facts = _store_play(writer, session, entry, stored, seen)
        outcome = facts["outcome"]
        is_being_played = _is_being_played(session, outcome)
        if is_being_played and stored and _was_run_live(session):
            update(session, {"ended": timezone.now()})
        if not session.was_closed:  # A reopened session keeps the rules that it had.
            update(session, {"house_rules": asdict(viewer.campaign.rules)})
            _forget_who_plays_next(session)
        side_by_side.pour_purse(session)
        _close(session, outcome)
        if is_being_played and outcome != Session.Outcome.CONTINUES:
            heal_party(writer, session)
        return _record(writer, Kind.SESSION_CLOSE, session, stored, facts)


@repeat_gives_first_result
def add_forgotten_session(
    person: Person, campaign: Campaign, entry: SessionEntry, *, plan: Session | None = None
) -> Session:
    """Put a session into the log by its date or number, under the house rules of that day.

    Who can play today doesn't come into it, and nobody heals.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        _check_outcome(entry)
        campaign = viewer.campaign
        plan = plan and campaign.sessions.get(pk=plan.pk)
        if plan and not plan.is_planned:
            raise Refusal("That planned session has been started or cancelled meanwhile.")
        position = positions.in_the_past(campaign, entry.place, entry.date)
        rules = rules_on(campaign, entry.date, position)
        session = _put_in_log(campaign, entry, plan, position, Session.State.CLOSED, rules)
        facts = _store_past(writer, session, entry, {}, None)
        return _record(writer, Kind.SESSION_CLOSE, session, {}, facts | {"forgotten": True})


@repeat_gives_first_result
def correct_session(
    person: Person, session: Session, entry: SessionEntry, *, seen: Version | None = None
) -> Session:
    """Change a closed session. No die is rolled again, and nobody heals."""
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        _check_outcome(entry)
        session = viewer.campaign.sessions.get(pk=session.pk)
        if not session.is_closed:
            raise Refusal(f"{session.label} has been reopened or deleted meanwhile.")
        stored = _stored_facts(session)
        if entry.place not in (None, entry.number):
            positions.move(session, entry.place)
        facts = _store_past(writer, session, entry, stored, seen)
        if has_edits():
            return _record(writer, Kind.SESSION_CORRECT, session, stored, facts)
        return session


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
    """Do whichever of the four actions above the entry calls for. Scripts rely on this name."""
    if not entry.past:
        action = end_session if entry.outcome else start_session
        return action(person, campaign, entry, session=session, seen=seen)
    session = session and campaign.sessions.get(pk=session.pk)
    if session is None or session.is_planned:
        return add_forgotten_session(person, campaign, entry, plan=session)
    return correct_session(person, session, entry, seen=seen)


def _check_outcome(entry: SessionEntry) -> None:
    if entry.outcome not in Session.Outcome.values:
        raise Refusal("Say how it ended: in success or failure, or to be continued.", "outcome")


def _stored_facts(session: Session) -> Facts:
    return sessions.session_facts(session) | {"number": session.number}


def _running(
    viewer: Viewer, entry: SessionEntry, session: Session | None
) -> tuple[Session, SessionEntry, Facts]:
    """Return the running session, the entry to store in it, and its stored facts.

    The facts are empty if it starts only now.
    """
    campaign = viewer.campaign
    session = session and campaign.sessions.get(pk=session.pk)
    if session and not session.is_planned:
        if not session.is_live:
            raise Refusal(f"{session.label} is no longer running. Correct it from its page.")
        stored = _stored_facts(session)
        if entry.place not in (None, entry.number):
            positions.move(session, entry.place)
        return session, entry, stored
    if not entry.another_table:
        session_states.check_none_running(campaign)
    party = [part.character.pk for part in entry.parts if isinstance(part.character, Character)]
    table = side_by_side.take_a_table(campaign, party)
    if entry.another_table and side_by_side.shares_the_evening(campaign):
        entry = replace(entry, same_evening=True)
    number = sessions.coming_number(campaign)
    if entry.number not in (None, number):
        raise Refusal(
            f"The log changed while this form was open, and the next session is now {number}, "
            f"not {entry.number}. If this is a different session, send it again."
        )
    position = positions.at_the_end(campaign)
    table["referee_id"] = next(seat.pk for seat in viewer.seats if seat.is_referee)
    live = _put_in_log(
        campaign, entry, session, position, Session.State.LIVE, campaign.rules, table
    )
    return live, entry, {}


def _put_in_log(
    campaign: Campaign,
    entry: SessionEntry,
    plan: Session | None,
    position: float,
    state: str,
    rules: HouseRules,
    table: Facts | None = None,
) -> Session:
    before = sessions.closed_before(campaign, position)
    if entry.same_evening is None and entry.date and before and before.date == entry.date:
        raise SameEveningUnknown(
            f"{before.label} has this date too. Is this the same evening?",
            "same_evening",
        )
    values = {"position": position, "state": state, "house_rules": asdict(rules)} | (table or {})
    if plan:
        update(plan, values | {"created": timezone.now(), "plan_notes": plan.notes})
        session = plan
    else:
        session = insert(session_states.new_session(campaign, **values))
        positions.fill_gap(session, entry.place)
    series.keep_planned(campaign)
    return session


def _store_play(
    writer: Writer, session: Session, entry: SessionEntry, stored: Facts, seen: Version | None
) -> Facts:
    """Store what has happened so far in a running session, and return its facts."""
    entry = _with_newcomers(writer, session, entry, past=session.was_closed)
    parts = attendance.with_the_fallen(session, entry.parts, entry.taken_out)
    left_out = _left_out(session, entry, parts, is_new=not stored)
    typed = _typed_facts(entry) | attendance.party_facts(
        writer.person, session.campaign, parts, left_out
    )
    facts = merge(seen if stored else None, typed, stored)
    _store(writer, session, facts, entry, past=session.was_closed)
    return facts


def _store_past(
    writer: Writer, session: Session, entry: SessionEntry, stored: Facts, seen: Version | None
) -> Facts:
    """Store a session that is over, and return its facts."""
    entry = _with_newcomers(writer, session, entry, past=True)
    # A correction gives the whole party, while a forgotten session follows on from another.
    left_out = entry.left_out if stored else _left_out(session, entry, entry.parts, is_new=True)
    party = attendance.party_facts(writer.person, session.campaign, entry.parts, left_out)
    facts = merge(seen, _typed_facts(entry) | entry.house_rules | party, stored)
    _store(writer, session, facts, entry, past=True)
    own_rules = {name: facts[name] for name in sessions.SESSION_RULES if name in facts}
    rules = HouseRules.of(session.house_rules | own_rules)
    if rules != session.rules:
        rules.check()
        update(session, {"house_rules": asdict(rules)})
    was_out, is_out = set(stored.get("left_out", ())), set(facts["left_out"])
    put_back = (was_out - is_out) & set(entry.put_back)
    attendance.pass_on_left_out(session, is_out - was_out, put_back)
    _close(session, facts["outcome"])
    return facts


def _with_newcomers(
    writer: Writer, session: Session, entry: SessionEntry, *, past: bool
) -> SessionEntry:
    """Give each walk-in a seat, and roll each new character that has no name."""
    person = writer.person
    seated = [attendance.seat_walk_in(person, session.campaign, each) for each in entry.walk_ins]
    parts = [
        attendance.roll_if_unnamed(person, part, past=past) for part in (*entry.parts, *seated)
    ]
    return replace(entry, parts=parts, walk_ins=[])


def _left_out(
    session: Session, entry: SessionEntry, parts: list[Part], *, is_new: bool
) -> list[str]:
    held = attendance.still_left_out(session, entry.adventure, parts, is_new=is_new)
    return [*entry.left_out, *held.difference(entry.put_back)]


def _typed_facts(entry: SessionEntry) -> Facts:
    facts = {
        "date": entry.date and entry.date.isoformat(),
        "title": entry.title,
        "notes": entry.notes,
        "same_evening": bool(entry.same_evening),
        "adventure": entry.adventure,
    }
    return facts | {"outcome": entry.outcome} if entry.outcome else facts


def _store(
    writer: Writer, session: Session, facts: Facts, entry: SessionEntry, *, past: bool
) -> None:
    values = {name: facts[name] for name in ("title", "notes", "same_evening")}
    values["date"] = facts["date"] and datetime.date.fromisoformat(facts["date"])
    update(session, values | {"adventure": _adventure(session, facts["adventure"], past=past)})
    if session.is_live and facts["adventure"]:
        side_by_side.check_adventure_is_free(session)
    attendance.store_attendance(session, facts, entry.parts, past=past)
    for character, level in entry.level_ups:
        take_level(writer.person, character, level)
        for row in session.attendance.filter(character=character):
            update(row, {"level": level})


def _adventure(session: Session, uid: str, *, past: bool) -> Adventure:
    adventures = session.campaign.adventures
    if not uid:
        return session.adventure if sessions.is_whole_adventure(session) else adventures.create()
    adventure = adventures.filter(uid=uid).first()
    open_to_it = past or adventure == session.adventure
    if adventure is None or (not open_to_it and sessions.has_ended(adventure)):
        raise Refusal("That adventure is over. Choose another, or a new one.", "adventure")
    return adventure


def _close(session: Session, outcome: str) -> None:
    update(session, {"state": Session.State.CLOSED, "outcome": outcome})
    attendance.take_over_fates(session)
    refold_edited(session.campaign)
    session.refresh_from_db()


def _is_being_played(session: Session, outcome: str) -> bool:
    """Return whether a running session is today's play, and not an old one being written up."""
    entered = timezone.localdate(session.created)
    if not session.was_closed:
        return not (session.date and session.date + A_DAY < entered)
    is_recent = (session.date or entered) + A_DAY >= timezone.localdate()
    return not is_in_the_past(session) and (is_recent or outcome != session.outcome)


def _was_run_live(session: Session) -> bool:
    """Return False for a running session that was logged in one step, and then reopened."""
    return not session.was_closed or session.changes.filter(kind=Kind.SESSION_SAVE).exists()


def _forget_who_plays_next(session: Session) -> None:
    came = Player.objects.filter(pk__in=session.attendance.values("player"))
    for player in came.exclude(plays_next=None):
        update(player, {"plays_next": None})


def _record(writer: Writer, kind: Kind, session: Session, stored: Facts, facts: Facts) -> Session:
    session.refresh_from_db()
    before, after = changed(stored, facts | {"number": session.number})
    if fates := sessions.changed_fates(session.campaign, before, after):
        after["fates"] = fates
    summary = session_headline(kind, before, after, session)
    writer.record(kind, summary, session=session, before=before, after=after)
    return session
