from dataclasses import dataclass

from django.db.models import Q

from ..models import Adjustment, Attendance, Campaign, Character, Check, Rest, Session
from .roster import Roster, calendar, roster

WINDOW = 12


@dataclass(frozen=True)
class Window:
    """A stretch of the log."""

    roster: Roster
    sessions: list[Session]
    played: list[Attendance]
    broke: set[tuple[int, int]]  # by session and character
    fates_between: list[Adjustment]
    resting: dict[int, frozenset[int]]  # by session


def window(campaign: Campaign, until: int | None, now: Roster | None = None) -> Window:
    """Return the sessions up to this number, or the latest. Pass `now` if it is already loaded."""
    closed = campaign.sessions.filter(state=Session.State.CLOSED).defer("notes")
    shown = closed if until is None else closed.filter(number__lte=until)
    sessions = list(shown.order_by("-position")[:WINDOW])[::-1]
    breaks = Check.objects.filter(session__in=sessions, broke=True).exclude(due_level=None)
    return Window(
        now or roster(campaign),
        sessions,
        list(Attendance.objects.filter(session__in=sessions)),
        set(breaks.values_list("session_id", "character_id")),
        list(campaign.adjustments.filter(after__in=sessions).exclude(fate="")),
        _resting(campaign, sessions),
    )


def _resting(campaign: Campaign, sessions: list[Session]) -> dict[int, frozenset[int]]:
    if not sessions:
        return {}
    overlapping = Rest.objects.filter(
        Q(last=None) | Q(last__number__gte=sessions[0].number),
        first__campaign=campaign,
        first__number__lte=sessions[-1].number,
    )
    rests = list(overlapping.values_list("character", "first__number", "last__number"))
    return {
        session.pk: frozenset(
            character
            for character, first, last in rests
            if first <= session.number and (last is None or session.number <= last)
        )
        for session in sessions
    }


def ends(campaign: Campaign) -> dict[int, Session | None]:
    """The session in or after which each character died or retired."""
    between = campaign.adjustments.exclude(fate="").select_related("after")
    during = Attendance.objects.filter(
        session__campaign=campaign, session__state__in=Session.NUMBERED
    )
    return {row.character_id: row.after for row in between} | {
        row.character_id: row.session for row in during.exclude(fate="").select_related("session")
    }


def fallen(campaign: Campaign) -> list[Character]:
    """Return the dead and the retired, with any who have fallen in the running session."""
    tonight = [pk for pk, row in calendar(campaign).playing.items() if row.fate]
    gone = Character.objects.filter(
        ~Q(fate="") | Q(pk__in=tonight), player__campaign=campaign, deleted=None
    )
    return list(gone.select_related("player").order_by("name"))
