"""Sessions and their checks, told in words."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import prefetch_related_objects

from rules.engine import book, sanity
from rules.engine.book import SANITY_DIE
from rules.engine.house_rules import HouseRules
from rules.engine.words import counted, listed

from ..access import Viewer
from ..models import Adjustment, Adventure, Attendance, Check, Session
from ..queries.sessions import SESSION_RULES
from .house_rules import tell_setting


@dataclass(frozen=True)
class CheckView:
    uid: str
    character: str
    player: str
    state: str  # owed, waived, holds, broke, or void where the log no longer calls for it
    can_roll: bool
    face: int | None
    total: int | None
    working: str  # the sum, or what it will be
    result: str
    quirk: str
    rest_die: int
    rest: int  # what the rest die showed, if it broke
    note: str
    disputed: bool


@dataclass(frozen=True)
class SessionView:
    uid: str
    number: int
    label: str
    title: str
    date: datetime.date | None
    state: str  # live, cancelled, or the outcome
    state_name: str
    adventure: str  # empty when it is just the title
    same_evening: bool
    notes: str
    played: list[tuple[str, str]]  # each character, and what there is to say of it
    left_out: list[str]
    checks: list[CheckView]
    adjustments: list[str]
    own_rules: list[str]  # those that it was played under, where they aren't today's

    @property
    def own_owed(self) -> int:
        return sum(check.state == "owed" and check.can_roll for check in self.checks)

    @property
    def notable_checks(self) -> list[CheckView]:
        return [check for check in self.checks if check.state != "holds" or check.disputed]

    @property
    def held(self) -> list[str]:
        return [check.character for check in self.checks if check.state == "holds"]


def present_session(session: Session, viewer: Viewer) -> SessionView:
    """Return a session as the log shows it. It must come from `queries.sessions.story`."""
    running = "Reopened" if session.was_closed else "Under way"
    dropped = "Deleted" if session.was_closed else "Cancelled"
    unclosed = running if session.is_live else dropped
    ended = session.is_closed and session.outcome != Session.Outcome.CONTINUES
    adventure = session.adventure.name
    is_named_after_it = adventure == Adventure.name_from(session.title, session.number)
    return SessionView(
        uid=session.uid,
        number=session.number,
        label=session.label if session.has_number else "Not counted",
        title=session.title,
        date=session.date,
        state=session.outcome if session.is_closed else session.state,
        state_name=session.get_outcome_display() if session.is_closed else unclosed,
        adventure="" if is_named_after_it else adventure,
        same_evening=session.same_evening,
        notes=session.notes,
        played=[(row.character.name, _part(row)) for row in session.attendance.all()],
        left_out=[character.name for character in session.left_out.all() if ended],
        checks=present_checks(session.checks.all(), session, viewer),
        adjustments=[tell_adjustment(change) for change in session.adjustments.all()],
        own_rules=tell_own_rules(session, viewer.campaign.rules) if session.was_closed else [],
    )


def tell_own_rules(session: Session, today: HouseRules) -> list[str]:
    """Return the house rules that bear on a session's result, where they differ from today's."""
    lines, rules = [], session.rules
    for slug in SESSION_RULES:
        setting, then, now = book.SETTINGS[slug], getattr(rules, slug), getattr(today, slug)
        if then != now:
            values = f"{tell_setting(setting, then)} (today, {tell_setting(setting, now)})"
            lines.append(f"{setting.name}: {values}")
    return lines


def _part(row: Attendance) -> str:
    facts = [row.player.name, f"level {row.level}"]
    if row.overridden:
        facts.append("fielded while resting")
    elif row.irregular:
        facts.append(f"played while {row.irregular}")
    if row.fate:
        facts.append(row.get_fate_display().lower())
    return ", ".join(facts)


def tell_adjustment(change: Adjustment) -> str:
    if change.fate:
        return f"{change.character.name} {change.get_fate_display().lower()}."
    if change.player:
        return f"{change.character.name} passed to {change.player.name}."
    values = {"rest": change.rest, "streak": change.streak, "adventures": change.adventures}
    told = listed(f"{name} {value}" for name, value in values.items() if value is not None)
    return f"{change.character.name} was set to {told}: {change.reason}"


def tell_result(check: Check) -> str:
    if check.state == Check.State.WAIVED:
        return "Waived"
    if check.state == Check.State.OWED:
        return "Owed"
    return (
        f"Saw too much, and sits out {counted(check.rest, 'session')}" if check.broke else "Holds"
    )


def present_checks(checks: Iterable[Check], session: Session, viewer: Viewer) -> list[CheckView]:
    """Return the viewer's own checks first, each with whoever played its character that day."""
    prefetch_related_objects([session], "attendance__player")
    players = {row.character_id: row.player.name for row in session.attendance.all()}
    return [
        present_check(check, viewer, players.get(check.character_id, ""))
        for check in sorted(checks, key=lambda each: not viewer.holds(each.character.player_id))
        if not (check.character.deleted and check.state == Check.State.OWED)
    ]


def present_check(check: Check, viewer: Viewer, player: str) -> CheckView:
    character, rolled = check.character, check.state == Check.State.ROLLED
    state = ("broke" if check.broke else "holds") if rolled else check.state
    return CheckView(
        uid=check.uid,
        character=character.name,
        player=player or (character.player.name if character.player else ""),
        state=state if check.due else "void",
        can_roll=viewer.can_change_for(character.player_id),
        face=check.face if rolled and check.face else None,
        total=check.face + check.level + check.streak if rolled and check.face else None,
        working=tell_sum(check) if rolled else _prospect(check),
        result=tell_result(check),
        quirk=check.quirk if check.broke else "",
        rest_die=check.rest_sides,
        rest=check.rest if check.broke else 0,
        note=_note(check),
        disputed=check.disputed,
    )


def tell_sum(check: Check) -> str:
    text = (
        f"d{SANITY_DIE} ({_face(check.face, check.typed)}) + level {check.level} + streak "
        f"{check.streak}, against {check.threshold}."
    )
    if not check.face:
        text = f"The d{SANITY_DIE} wasn't recorded."
    if check.broke:
        text += f" Rest: d{check.rest_die} ({_face(check.rest, check.rest_typed)})."
    return text


def _face(face: int, is_typed: bool) -> str:
    return f"{face}, typed" if is_typed else str(face)


def _prospect(check: Check) -> str:
    if not check.due or check.state != Check.State.OWED:
        return ""
    level, streak = check.due
    return f"d{SANITY_DIE} + level {level} + streak {streak}: {tell_danger(check)}."


def tell_danger(check: Check) -> str:
    """Return what it would take to break a check that is due."""
    assert check.due
    face = sanity.breaking_face(*check.due, check.session.rules.sanity_threshold)
    if face > SANITY_DIE:
        return "can't break"
    return f"breaks on a roll of {face} or more" if face > 1 else "is sure to break"


def _note(check: Check) -> str:
    if not check.due:
        return "Kept on record, but not counted: as the log now stands, no check is due."
    player = check.character.player
    if check.state == Check.State.OWED and player and player.left:
        return (
            f"{player.name} has left the campaign, so nobody is waiting for this check. "
            f"It matters only if {check.character.name} comes back."
        )
    if not check.disputed:
        return ""
    now = [f"level {check.due.level}", f"streak {check.due.streak}"]
    if (threshold := check.session.rules.sanity_threshold) != check.threshold:
        now.append(f"a break at {threshold}")
    return (
        f"The log now has {listed(now)}, so this roll would {'hold' if check.broke else 'break'}. "
        "It stands unless the referee re-judges it."
    )
