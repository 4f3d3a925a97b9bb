"""One sanity check, as its own player is shown it."""

from dataclasses import dataclass

from rules.engine import sanity
from rules.engine.words import percent

from ..access import Viewer
from ..models import Character, Check, Player
from ..queries.reveals import able_to_play, checks_of, next_character, sat_out_since
from ..queries.roster import Calendar, calendar
from .emblem import Emblem, emblem_of
from .sessions import CheckView, present_check, tell_danger
from .sheet import class_and_level

MOST_NUMBERS = 8  # of sessions out. A longer rest is told only by its length and its end.
MOST_OTHERS = 8


@dataclass(frozen=True)
class Candidate:
    """A character that its player could bring next time."""

    uid: str
    name: str
    emblem: Emblem
    portrait_tag: str
    summary: str
    risk: int  # a percentage
    is_chosen: bool


@dataclass(frozen=True)
class NextChoice:
    seat_uid: str
    candidates: list[Candidate]


@dataclass(frozen=True)
class TimeOut:
    """The rest that a broken check has led to, as it stands today."""

    sat_out: range  # by number
    to_come: range  # empty if that depends on when its player comes
    left: int
    back_for: int | None


@dataclass(frozen=True)
class Reveal:
    check: CheckView
    character_uid: str
    session_uid: str
    session_label: str
    level: int
    streak: int
    threshold: int
    danger: str
    time_out: TimeOut | None
    waiting_level: int | None
    choice: NextChoice | None  # None until the die is rolled
    others: list[CheckView]
    more_others: int


def present_reveal(check: Check, viewer: Viewer) -> Reveal:
    character, session, rules = check.character, check.session, viewer.campaign.rules
    assert character.player
    assert check.due
    is_owed = check.state == Check.State.OWED
    level, streak = check.due if is_owed else (check.level, check.streak)
    threshold = session.rules.sanity_threshold if is_owed else check.threshold
    others = [other for other in checks_of(session) if other != check and other.due]
    return Reveal(
        check=present_check(check, viewer, character.player.name),
        character_uid=character.uid,
        session_uid=session.uid,
        session_label=session.label,
        level=level,
        streak=streak,
        threshold=threshold,
        danger=tell_danger(check) if is_owed else "",
        time_out=_time_out(check, calendar(viewer.campaign)) if check.broke else None,
        waiting_level=character.waiting_level(rules),
        choice=None if is_owed else present_choice(character.player, character, viewer),
        others=[present_check(other, viewer, "") for other in others[:MOST_OTHERS]],
        more_others=len(others[MOST_OTHERS:]),
    )


def present_choice(player: Player, played: Character, viewer: Viewer) -> NextChoice:
    """Return whom the player could bring, beginning with their answer and the one just played."""
    chosen, rules = next_character(player), viewer.campaign.rules
    able = sorted(able_to_play(player), key=lambda each: (each != chosen, each != played, each.pk))
    candidates = [
        Candidate(
            uid=each.uid,
            name=each.name,
            emblem=emblem_of(each),
            portrait_tag=each.portrait_tag,
            summary=class_and_level(
                each.character_class or each.intended_class, each.level, viewer.campaign.rulebook
            ),
            risk=percent(sanity.risk(each.level, each.streak, rules)),
            is_chosen=each == chosen,
        )
        for each in able
    ]
    return NextChoice(player.uid, candidates)


def _time_out(check: Check, today: Calendar) -> TimeOut:
    left, back_for = check.character.rest, today.back_for(check.character)
    to_come = range(back_for - left, back_for) if back_for else range(0)
    sat_out = range(0)
    if not today.rules.rest_needs_player:
        sat_out = sat_out_since(check, today.next_number - 1)
    if len(sat_out) + len(to_come) > MOST_NUMBERS:
        sat_out = to_come = range(0)
    return TimeOut(sat_out, to_come, left, back_for)
