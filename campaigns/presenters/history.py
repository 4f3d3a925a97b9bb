"""The board's strips: for each character, a mark for each recent session and each coming one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rules.engine import fold

from ..models import Character, Session
from ..queries.roster import Calendar
from ..queries.timeline import Window

# What each mark means. strips.css draws a shape of the same name.
MEANINGS = {
    "played": "played",
    "failed": "adventure failed",
    "broke": "saw too much",
    "resting": "sat out",
    "coming": "will sit out",
    "awaited": "will sit out if their player comes",
    "playing": "playing now",
    fold.DEAD: "died",
    fold.RETIRED: "retired",
}


class Width(NamedTuple):
    """How many sessions a strip shows. strips.css hides those that a phone has no room for."""

    behind: int
    ahead: int


LAPTOP, PHONE = Width(behind=8, ahead=4), Width(behind=4, ahead=3)


class Cell(NamedTuple):
    number: int
    mark: str  # empty if the session passed the character by

    @property
    def meaning(self) -> str:
        return MEANINGS.get(self.mark, "")


@dataclass(frozen=True)
class Strip:
    cells: tuple[Cell, ...]

    @property
    def in_words(self) -> str:
        """Return what a screen reader says in place of the shapes."""
        told = []
        for meaning, run in groupby(self.cells, key=lambda cell: cell.meaning):
            first, *rest = (cell.number for cell in run)
            if meaning and rest:
                told.append(f"Sessions {first} to {rest[-1]}: {meaning}.")
            elif meaning:
                told.append(f"Session {first}: {meaning}.")
        return " ".join(told) or "Nothing in these sessions."


class Neighbours(NamedTuple):
    """The sessions at which the pages before and after this one end."""

    earlier: int | None
    later: int | None


@dataclass(frozen=True)
class History:
    numbers: list[int]
    is_latest: bool  # and so ends with the sessions to come
    strips: dict[str, Strip]  # by character
    on_laptop: Neighbours
    on_phone: Neighbours

    def legend(self, characters: Iterable[str]) -> dict[str, str]:
        """Return the meaning of each mark that these characters' strips have."""
        in_use = {cell.mark for uid in characters for cell in self.strips[uid].cells}
        return {mark: meaning for mark, meaning in MEANINGS.items() if mark in in_use}


def present_history(window: Window, until: int | None = None) -> History:
    calendar = window.roster.calendar
    is_latest = not window.sessions or window.sessions[-1] == calendar.last
    past = window.sessions[-LAPTOP.behind :] if is_latest else window.sessions
    ahead = range(calendar.next_number, calendar.next_number + LAPTOP.ahead) if is_latest else ()
    marks = _past_marks(window)
    strips = {}
    for player in window.roster.seats:
        for character in window.roster.stables[player.pk]:
            cells = [Cell(s.number, marks.get((s.pk, character.pk), "")) for s in past]
            cells += [
                Cell(number, "" if player.left else _coming_mark(character, number, calendar))
                for number in ahead
            ]
            strips[character.uid] = Strip(tuple(cells))

    def neighbours(width: Width) -> Neighbours:
        shown = past[-width.behind :] if is_latest else past[-sum(width) :]
        has_earlier = shown and shown[0].number > calendar.campaign.earlier_sessions + 1
        return Neighbours(
            earlier=shown[0].number - 1 if has_earlier else None,
            # A longer step could pass over sessions, since the latest page shows only this many.
            later=None if is_latest else (until or shown[-1].number) + width.behind,
        )

    return History(
        numbers=[*(session.number for session in past), *ahead],
        is_latest=is_latest,
        strips=strips,
        on_laptop=neighbours(LAPTOP),
        on_phone=neighbours(PHONE),
    )


def _coming_mark(character: Character, number: int, calendar: Calendar) -> str:
    tonight = calendar.playing.get(character.pk)
    if tonight and any(s.pk == tonight.session_id and s.number == number for s in calendar.tonight):
        return tonight.fate or "playing"
    if tonight and tonight.fate:
        return ""
    if back_for := calendar.back_for(character):
        return "coming" if number < back_for else ""
    # At an open table only the soonest return is known. A game played tonight serves no rest.
    first = calendar.coming_number if tonight else calendar.next_number
    return "awaited" if number < first + character.rest else ""


def _past_marks(window: Window) -> dict[tuple[int, int], str]:
    """Return the marks by session and character. Where several apply, the later ones here win."""
    failed = {s.pk for s in window.sessions if s.outcome == Session.Outcome.FAILURE}
    marks = dict.fromkeys(_rests_served(window), "resting")
    for row in window.played:
        marks[row.session_id, row.character_id] = "failed" if row.session_id in failed else "played"
    marks |= dict.fromkeys(window.broke, "broke")
    marks |= {
        (change.after_id or 0, change.character_id): change.fate for change in window.fates_between
    }
    return marks | {
        (row.session_id, row.character_id): row.fate for row in window.played if row.fate
    }


def _rests_served(window: Window) -> Iterator[tuple[int, int]]:
    """Yield the ids of each session and of each character that rested through it.

    At an open table, a session that its player missed is no part of a character's rest.
    """
    player_of = {character.pk: character.player_id for character in window.roster.characters}
    came = {(row.session_id, row.player_id) for row in window.played}
    for session in window.sessions:
        needs_player = session.rules.rest_needs_player
        for character in window.resting[session.pk]:
            if not needs_player or (session.pk, player_of.get(character)) in came:
                yield session.pk, character
