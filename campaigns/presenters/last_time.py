"""The line under the board that recalls the latest session."""

from dataclasses import dataclass

from django.utils.text import Truncator

from ..queries.timeline import Window

MOST_WORDS = 24


@dataclass(frozen=True)
class LastTime:
    uid: str
    title: str
    notes: str
    broke: list[str]


def present_last_time(window: Window) -> LastTime | None:
    session = window.roster.calendar.last
    if session is None:
        return None
    return LastTime(
        uid=session.uid,
        title=session.title or f"{session.label}: {session.get_outcome_display().lower()}",
        notes=Truncator(session.notes).words(MOST_WORDS, truncate="…"),
        broke=[c.name for c in window.roster.characters if (session.pk, c.pk) in window.broke],
    )
