"""Arriving, leaving and falling, in a session that is under way.

One who leaves or falls keeps their place in a fight, which passes over them unless they return.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.engine.refusal import Refusal

from ..models import Attendance, Character, Person, Session
from ..models.kinds import Kind
from ..models.log import Fate
from ..queries.fights import live_fight
from ..queries.party import Event, playing_now
from ..queries.sessions import earlier_party
from . import attendance
from .adjustments import set_fate
from .attendance import Part, WalkIn
from .edits import insert, remove, update
from .encounters import enlist, remove_combatant
from .one_use import repeat_gives_nothing
from .roster import refold_edited
from .side_by_side import check_at_no_other_table
from .writing import Writer, in_campaign

SUMMARIES = {
    Event.ARRIVED: "{player} joined the party as {character}",
    Event.LEFT: "{character} left early",
    Event.CAME_BACK: "{character} rejoined the party",
    Event.NEVER_HERE: "Took {character} off the list of who came",
    Event.DIED: "{character} died",
    Event.RETIRED: "{character} retired",
    Event.RECOVERED: "Brought {character} back",
}


@repeat_gives_nothing
def arrive(person: Person, session: Session, who: Part | WalkIn) -> None:
    """Add a latecomer, a walk-in or a fallen character's replacement, to any fight too."""
    with _under_way(person, session) as (writer, session):
        campaign, past = session.campaign, session.was_closed
        if isinstance(who, WalkIn):
            who = attendance.seat_walk_in(person, campaign, who)
        _check_free(session, who)
        rows = list(session.attendance.select_related("player", "character"))
        parts = [Part(row.player, row.character, row.fate) for row in rows]
        parts.append(attendance.roll_if_unnamed(person, who, past=past))
        left_out = list(session.left_out.values_list("uid", flat=True))
        facts = attendance.party_facts(person, campaign, parts, left_out)
        attendance.store_attendance(session, facts, parts, past=past)
        refold_edited(campaign)
        row = session.attendance.exclude(pk__in=[row.pk for row in rows]).get()
        _join_the_fight(row)
        _record(writer, row, Event.ARRIVED)


def leave(person: Person, session: Session, character: Character, *, shares: bool = True) -> None:
    """Note that a character has left the session early.

    Unless it `shares` in the adventure's outcome, it gets no credit and makes no check.
    """
    with _part_in(person, session, character) as (writer, row):
        if row.fate:
            raise Refusal(f"{row.character.name} is {row.fate}.")
        if not row.left_early or shares == _is_left_out(row):
            update(row, {"left_early": True})
            _set_left_out(row, not shares)
            _record(writer, row, Event.LEFT, shares=shares)


def rejoin(person: Person, session: Session, character: Character) -> None:
    """Bring a character back to the table, and back into the adventure's outcome."""
    with _part_in(person, session, character) as (writer, row):
        if row.left_early or _is_left_out(row):
            check_at_no_other_table(session, row.player)
            attendance.check_plays_no_other(row)
            update(row, {"left_early": False})
            _set_left_out(row, False)
            _join_the_fight(row)
            _record(writer, row, Event.CAME_BACK)


def strike_off(person: Person, session: Session, character: Character) -> None:
    """Remove a character that was listed by mistake, so that the session doesn't count for it."""
    with _part_in(person, session, character) as (writer, row):
        if row.session.attendance.count() == 1:
            raise Refusal(
                f"{row.character.name} is the only one playing. "
                "Add someone else first, or cancel the session."
            )
        if row.character_id not in earlier_party(row.session):
            _set_left_out(row, False)
        _take_out_of_the_fight(row)
        remove(row)
        refold_edited(session.campaign)
        _record(writer, row, Event.NEVER_HERE)


def meet_fate(person: Person, session: Session, character: Character, fate: Fate) -> None:
    with _part_in(person, session, character) as (writer, row):
        if row.fate != fate:
            update(row, {"fate": fate})
            _record(writer, row, Event.DIED if fate == Fate.DEAD else Event.RETIRED)


def recover(person: Person, session: Session, character: Character) -> None:
    """Take back a death or a retirement, as if it had never been."""
    with _part_in(person, session, character) as (writer, row):
        if not (row.fate or row.character.fate):
            return
        if not row.left_early:
            check_at_no_other_table(session, row.player)
            attendance.check_plays_no_other(row)
        update(row, {"fate": ""})
        if row.character.fate and not row.session.was_closed:  # It was marked before play began.
            set_fate(person, row.character, "")
            row.character.refresh_from_db()
        if not row.left_early:
            _join_the_fight(row)
        _record(writer, row, Event.RECOVERED)


@contextmanager
def _under_way(person: Person, session: Session) -> Iterator[tuple[Writer, Session]]:
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        session = viewer.campaign.sessions.get(pk=session.pk)
        if not session.is_live:
            raise Refusal(f"{session.label} is no longer running. Correct it from its page.")
        yield writer.at(session), session


@contextmanager
def _part_in(
    person: Person, session: Session, character: Character
) -> Iterator[tuple[Writer, Attendance]]:
    with _under_way(person, session) as (writer, session):
        row = session.attendance.filter(character=character).first()
        if row is None:
            raise Refusal(f"{character.name} isn't in this session.")
        yield writer, row


def _check_free(session: Session, part: Part) -> None:
    campaign, player = session.campaign, part.player
    seat = campaign.players.filter(pk=player.pk, left=None).first()
    if seat is None or seat.is_spectator:
        raise Refusal(f"{player.name} isn't a player in this campaign.")
    if row := playing_now(campaign).filter(session=session, player=player).first():
        raise Refusal(f"{player.name} is here already, as {row.character.name}.")
    if isinstance(part.character, Character) and session.attendance.filter(
        character=part.character
    ):
        raise Refusal(f"{part.character.name} is already in session {session.number}.")


def _is_left_out(row: Attendance) -> bool:
    return row.session.left_out.filter(pk=row.character_id).exists()


def _set_left_out(row: Attendance, is_left_out: bool) -> None:
    link = Session.left_out.through
    stored = link.objects.filter(session=row.session, character=row.character)
    if not is_left_out:
        remove(*stored)
    elif not stored:
        insert(link(session=row.session, character=row.character))


def _join_the_fight(row: Attendance) -> None:
    fight = live_fight(row.session.campaign, row.session.table)
    if fight and not row.fate:
        enlist(fight, [row.character])


def _take_out_of_the_fight(row: Attendance) -> None:
    if fight := live_fight(row.session.campaign, row.session.table):
        for combatant in fight.combatants.filter(character=row.character):
            remove_combatant(combatant)


def _record(writer: Writer, row: Attendance, event: Event, **more: bool) -> None:
    names = {"character": row.character.name, "player": row.player.name}
    summary = SUMMARIES[event].format(**names)
    if more.get("shares") is False:
        summary += ", and has no share in the outcome"
    writer.record(
        Kind.PARTY_CHANGE,
        summary,
        character=row.character,
        session=row.session,
        after={"event": event.value, **names, **more},
    )
