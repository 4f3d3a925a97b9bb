"""A character's life in chapters, told from the log's facts and never from its list of changes."""

import datetime
import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.utils.text import Truncator

from rules.engine import fold
from rules.engine.words import counted, listed

from ..models import Adjustment, Character, Check, Session
from ..queries.entry_marks import in_words
from ..queries.life import LifeFacts, Outing, life_facts
from ..queries.secret_passages import public_text
from . import life_wordings as wordings
from .names import first_few

RECENT_OUTINGS = 4  # that a sheet tells; the rest are on the story's own page
MOST_COMPANIONS = 4  # who are named in one sentence
BEFORE_THE_LOG = -math.inf
MOST_WORDS_OF_NOTES = 24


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
    notes: str = ""  # the opening of the session's, which is for the campaign's members alone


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
    placed += _adventures(character, facts)
    for entry in facts.downtime:
        words = in_words(public_text(entry.body))  # A life is remembered for all of its readers.
        chapter = Chapter("coffee", "While resting", "", fold.RESTING, markdown=words)
        placed.append((_place_of(entry.session), chapter))
    for adjustment in facts.adjustments:
        place = _place_of(adjustment.after)
        placed += [(place, chapter) for chapter in _between_sessions(character, adjustment)]
    # The sort is stable, so it keeps the order above within one place.
    placed.sort(key=lambda pair: pair[0])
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
    if class_ := character.rulebook.classes.get(character.character_class):
        people = character.species or character.rulebook.name_of(character.archetype)
        who += f", the {' '.join(filter(None, [people, class_.name]))},"
    origins = wordings.ORIGINS.get(character.archetype, wordings.ORIGINS[""])
    text = f"{who} {_for_name(origins, character.name)}."
    if callings := wordings.CALLINGS.get(character.character_class):
        text += f" {_for_name(callings, character.name)}"
    if not (has_played or character.adventures or character.fate):
        text += " The first adventure is still ahead."
    return Chapter("sparkles", "The beginning", text)


def _adventures(character: Character, facts: LifeFacts) -> Iterator[tuple[float, Chapter]]:
    outings, level = facts.outings, 0
    is_resting = has_ended = False
    for outing in outings:
        session, own, check = outing.session, outing.own, outing.check
        if not own and (outing.left_out or has_ended):
            continue
        if own and level and own.level != level:
            yield session.position, _new_level(character, level, own.level, facts.picks)
        yield session.position, _outing(character, outing, was_resting=is_resting)
        if own:
            level, is_resting = own.level, False
            has_ended = has_ended or bool(own.fate)
        if check and check.due and check.broke and check.state == Check.State.ROLLED:
            is_resting = True
            yield session.position, _break(character.name, check, session)
    if level and character.level != level:
        yield (
            outings[-1].session.position,
            _new_level(character, level, character.level, facts.picks),
        )


def _outing(character: Character, outing: Outing, *, was_resting: bool) -> Chapter:
    session = outing.session
    sentences = [
        _setting_out(character, outing, was_resting=was_resting),
        _losses(outing),
        _outcome(character.name, outing),
        _nerve(outing.check, session),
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
    notes = Truncator(outing.notes).words(MOST_WORDS_OF_NOTES, truncate="…")
    return replace(
        chapter, session_uid=session.uid, session_number=number, date=session.date, notes=notes
    )


def _setting_out(character: Character, outing: Outing, *, was_resting: bool) -> str:
    name = character.name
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
    ways = wordings.SETTING_OUT.get(character.character_class, wordings.SETTING_OUT[""])
    return f"{name} {_in_turn(ways, outing.session)} {company}."


def _in_turn(ways: tuple[str, ...], session: Session) -> str:
    return ways[(session.number - 1) % len(ways)]


def _for_name(ways: tuple[str, ...], name: str) -> str:
    """Return the same wording in every process, and after an export and an import."""
    return ways[zlib.crc32(name.encode()) % len(ways)]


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
        return _in_turn(wordings.UNFINISHED, session)
    if outing.left_out:
        return "The others saw it to its end."
    if session.outcome == Session.Outcome.SUCCESS:
        return _in_turn(wordings.SUCCEEDING, session)
    return _in_turn(wordings.FAILING, session)


def _nerve(check: Check | None, session: Session) -> str:
    if check is None or check.due is None:
        return ""
    if check.state == Check.State.OWED:
        return "It is too soon to say what it cost: a sanity check is still owed."
    if check.state == Check.State.WAIVED or check.broke:
        return ""
    if check.face and check.face + check.level + check.streak == check.threshold - 1:
        return "Their nerve held, but only just."
    if check.streak > 1:
        return _in_turn(wordings.HOLDING_AGAIN, session).format(streak=check.streak)
    return _in_turn(wordings.HOLDING, session)


def _break(name: str, check: Check, session: Session) -> Chapter:
    cause = _in_turn(wordings.BREAKING, session)
    if check.streak > 1:
        cause = f"After {check.streak} adventures in a row, it was all too much"
    text = f"{cause}, and {name} needed {counted(check.rest, 'session')} of rest."
    if check.quirk:
        text += f" It left a quirk: {check.quirk.rstrip('.')}."
    return Chapter("eye-off", "Saw too much", text, fold.RESTING)


def _new_level(character: Character, old: int, new: int, picks: dict[int, list[str]]) -> Chapter:
    name = character.name
    if new < old:
        return Chapter("chevrons-down", f"Level {new}", f"{name} went back to level {new}.")
    text = f"{wordings.GROWING.get(new, 'In time')}, {name} reached level {new}."
    known = character.rulebook.talents
    chosen = (slug for level in range(old + 1, new + 1) for slug in picks.get(level, ()))
    gains = [known[slug].name for slug in chosen if slug in known]
    class_ = character.rulebook.classes.get(character.character_class)
    if class_ and new in class_.levels and class_.attacks[new - 1] > class_.attacks[old - 1]:
        gains.append(f"{class_.attacks[new - 1]} attacks a round")
    if gains:
        text += f" It brought {listed(gains)}."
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
