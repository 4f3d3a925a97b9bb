"""A character's life in chapters, told from the log's facts and never from its list of changes."""

import datetime
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.engine import book, fold
from rules.engine.words import counted, listed

from ..models import Adjustment, Character, Check, Session
from ..queries.life import LifeFacts, Outing, life_facts
from .names import first_few

RECENT_OUTINGS = 4  # that a sheet tells; the rest are on the story's own page
MOST_COMPANIONS = 4  # who are named in one sentence
BEFORE_THE_LOG = -math.inf
# Sessions take turns with these, so that a run of good nights doesn't read like a form.
SETTING_OUT = ("set out", "went into the dark", "shipped out")
SUCCEEDING = (
    "They did what they had come to do.",
    "They came home with the job done.",
    "It was a success.",
)


@dataclass(frozen=True)
class Chapter:
    icon: str
    title: str
    text: str
    mood: str = ""  # a state, such as ready or resting, whose colour it takes
    session_uid: str = ""
    session_number: int = 0
    date: datetime.date | None = None
    markdown: str = ""  # in someone's own words


@dataclass(frozen=True)
class RecentLife:
    chapters: tuple[Chapter, ...]
    has_earlier: bool


def whole_life(character: Character) -> list[Chapter]:
    return [chapter for _, chapter in _placed_chapters(character, life_facts(character))]


def recent_life(character: Character) -> RecentLife:
    """Return the chapters of its last few outings, and whatever has happened since."""
    # One outing more is read than is told, to know what the first one followed.
    facts = life_facts(character, latest=RECENT_OUTINGS + 1)
    placed = _placed_chapters(character, facts)
    has_earlier = len(facts.outings) > RECENT_OUTINGS
    if has_earlier:
        cut = facts.outings[0].session.position
        placed = [(position, chapter) for position, chapter in placed if position > cut]
    return RecentLife(tuple(chapter for _, chapter in placed), has_earlier)


def _placed_chapters(character: Character, facts: LifeFacts) -> list[tuple[float, Chapter]]:
    """Return each chapter, in order, with the place in the log of the session that it follows."""
    placed = [(BEFORE_THE_LOG, _beginning(character, has_played=bool(facts.outings)))]
    placed += _adventures(character, facts.outings)
    for entry in facts.downtime:
        chapter = Chapter("coffee", "While resting", "", fold.RESTING, markdown=entry.body)
        placed.append((_place_of(entry.session), chapter))
    for adjustment in facts.adjustments:
        place = _place_of(adjustment.after)
        placed += [(place, chapter) for chapter in _between_sessions(character, adjustment)]
    placed.sort(key=lambda pair: pair[0])  # which keeps the order above within one place
    if character.fate:
        placed.append((math.inf, _ending(character)))
    elif character.rest:
        text = f"{character.name} sits out {counted(character.rest, 'more session')}."
        placed.append((math.inf, Chapter("moon", "Resting now", text, fold.RESTING)))
    return placed


def _place_of(session: Session | None) -> float:
    return session.position if session else BEFORE_THE_LOG


def _beginning(character: Character, *, has_played: bool) -> Chapter:
    who = character.name
    if class_ := book.CLASSES.get(character.character_class):
        archetype = book.ARCHETYPES.get(character.archetype)
        people = character.species or (archetype.name if archetype else "")
        who += f", the {' '.join(filter(None, [people, class_.name]))},"
    text = f"{who} came out to the edge of space, where the Colossi lie in ruins."
    if not (has_played or character.adventures or character.fate):
        text += " The first adventure is still ahead."
    return Chapter("sparkles", "The beginning", text)


def _adventures(character: Character, outings: list[Outing]) -> Iterator[tuple[float, Chapter]]:
    name, level = character.name, 0
    is_resting = has_ended = False
    for outing in outings:
        session, own, check = outing.session, outing.own, outing.check
        if not own and (outing.left_out or has_ended):
            continue
        if own and level and own.level != level:
            yield session.position, _new_level(name, level, own.level)
        yield session.position, _outing(name, outing, was_resting=is_resting)
        if own:
            level, is_resting = own.level, False
            has_ended = has_ended or bool(own.fate)
        if check and check.due and check.broke and check.state == Check.State.ROLLED:
            is_resting = True
            yield session.position, _break(name, check)
    if level and character.level != level:
        yield outings[-1].session.position, _new_level(name, level, character.level)


def _outing(name: str, outing: Outing, *, was_resting: bool) -> Chapter:
    session = outing.session
    sentences = [
        _setting_out(name, outing, was_resting=was_resting),
        _losses(outing),
        _outcome(name, outing),
        _nerve(outing.check),
    ]
    icon, mood = "footprints", ""
    if session.is_live:
        icon, mood = "dices", fold.OWED
    elif session.outcome == Session.Outcome.SUCCESS:
        icon, mood = "flag", fold.READY
    elif session.outcome == Session.Outcome.FAILURE:
        icon = "flag-off"
    chapter = Chapter(icon, session.title or session.label, " ".join(filter(None, sentences)), mood)
    number = session.number if session.title else 0
    return replace(chapter, session_uid=session.uid, session_number=number, date=session.date)


def _setting_out(name: str, outing: Outing, *, was_resting: bool) -> str:
    if outing.own is None:
        return f"The others finished the adventure while {name} was away."
    names = first_few([row.character.name for row in outing.companions], MOST_COMPANIONS, "others")
    company = f"with {listed(names)}" if names else "alone"
    if outing.session.is_live and not (outing.session.was_closed or outing.own.fate):
        return f"{name} is out there now, {company}."
    if outing.own.irregular == fold.RESTING:
        return f"Called back before the rest was over, {name} set out {company}."
    if was_resting:
        return f"Back from resting, {name} set out again {company}."
    if outing.carries_on:
        return f"{name} pressed on {company}."
    return f"{name} {_in_turn(SETTING_OUT, outing.session)} {company}."


def _in_turn(wordings: tuple[str, ...], session: Session) -> str:
    return wordings[(session.number - 1) % len(wordings)]


def _losses(outing: Outing) -> str:
    dead = [row.character.name for row in outing.companions if row.fate == fold.DEAD]
    return f"{listed(dead)} did not come back." if dead else ""


def _outcome(name: str, outing: Outing) -> str:
    session = outing.session
    if outing.own and outing.own.fate == fold.DEAD:
        won = session.outcome == Session.Outcome.SUCCESS and outing.companions
        return f"The others won the day, but {name} fell." if won else f"There {name} fell."
    if not session.is_closed:
        return ""
    if session.outcome == Session.Outcome.CONTINUES:
        return "The night ended with the job unfinished."
    if outing.left_out:
        return "The others saw it to its end."
    if session.outcome == Session.Outcome.SUCCESS:
        return _in_turn(SUCCEEDING, session)
    return "It went badly, and they had to turn back."


def _nerve(check: Check | None) -> str:
    if check is None or check.due is None:
        return ""
    if check.state == Check.State.OWED:
        return "It is too soon to say what it cost: a sanity check is still owed."
    if check.state == Check.State.WAIVED or check.broke:
        return ""
    if check.face and check.face + check.level + check.streak == check.threshold - 1:
        return "Their nerve held, but only just."
    if check.streak > 1:
        return f"After {check.streak} adventures in a row, their nerve still held."
    return "Their nerve held."


def _break(name: str, check: Check) -> Chapter:
    cause = "What they saw out there was"
    if check.streak > 1:
        cause = f"After {check.streak} adventures in a row, it was all"
    text = f"{cause} too much, and {name} needed {counted(check.rest, 'session')} of rest."
    if check.quirk:
        text += f" It left a quirk: {check.quirk.rstrip('.')}."
    return Chapter("eye-off", "Saw too much", text, fold.RESTING)


def _new_level(name: str, old: int, new: int) -> Chapter:
    if new < old:
        return Chapter("chevrons-down", f"Level {new}", f"{name} went back to level {new}.")
    text = f"Tougher for all that had happened, {name} reached level {new}."
    return Chapter("chevrons-up", f"Level {new}", text, fold.OWED)


def _between_sessions(character: Character, adjustment: Adjustment) -> Iterator[Chapter]:
    name, why = character.name, f" ({adjustment.reason})" if adjustment.reason else ""
    if adjustment.player:
        yield Chapter("handshake", "In new hands", f"{adjustment.player.name} took {name} on.")
    if adjustment.adventures:
        so_far = counted(adjustment.adventures, "successful adventure")
        yield Chapter("flag", "Untold adventures", f"By now {name} had {so_far} to tell of{why}.")
    if adjustment.rest:
        text = f"{name} was given {counted(adjustment.rest, 'session')} to rest{why}."
        yield Chapter("moon", "Time to rest", text, fold.RESTING)
    elif adjustment.rest == 0 and adjustment.after:
        yield Chapter("sunrise", "Back early", f"{name}'s rest was cut short{why}.", fold.READY)


def _ending(character: Character) -> Chapter:
    name, record = character.name, f"at level {character.level}"
    if character.adventures:
        record += f", after {counted(character.adventures, 'successful adventure')}"
    if character.fate == fold.RETIRED:
        text = f"{name} left the Colossi to others, and retired {record}."
        return Chapter(
            "sunset", "The end of the road", text, fold.RETIRED, markdown=character.epitaph
        )
    return Chapter(
        "skull", "The end", f"{name} died {record}.", fold.DEAD, markdown=character.epitaph
    )
