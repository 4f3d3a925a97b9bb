from dataclasses import dataclass

from django.db.models import Q, QuerySet

from ..models import Adjustment, Attendance, Campaign, Character, Check, Rest, Session
from ..models.compiled import compiled
from .roster import Roster, attendance_at, calendar, roster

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
    sessions = _closed_until(campaign, until)[::-1]
    return Window(
        now or roster(campaign),
        sessions,
        attendance_at(sessions),
        set(_breaks(sessions)),
        _fates_after(sessions),
        _resting(sessions),
    )


@compiled
def _closed_until(campaign: Campaign, until: int | None) -> QuerySet[Session]:
    closed = Session.objects.filter(campaign=campaign, state=Session.State.CLOSED)
    shown = closed if until is None else closed.filter(number__lte=until)
    return shown.defer("notes", "plan_notes", "recap").order_by("-position")[:WINDOW]


@compiled
def _breaks(sessions: list[Session]) -> QuerySet[Check, tuple[int, int]]:
    breaks = Check.objects.filter(session__in=sessions, broke=True).exclude(due_level=None)
    return breaks.values_list("session_id", "character_id")


@compiled
def _fates_after(sessions: list[Session]) -> QuerySet[Adjustment]:
    return Adjustment.objects.filter(after__in=sessions).exclude(fate="")


@compiled
def _rests_between(
    campaign: int, position: float, number: int
) -> QuerySet[Rest, tuple[int, int, int | None]]:
    """Return the rests that reach the session at this position, and begin by this number."""
    rests = Rest.objects.filter(first__number__lte=number).order_by()
    ended = rests.filter(last__campaign=campaign, last__position__gte=position)
    running = rests.filter(last=None, character__player__campaign=campaign)
    told = ("character", "first__number", "last__number")
    return ended.values_list(*told).union(running.values_list(*told), all=True)


def _resting(sessions: list[Session]) -> dict[int, frozenset[int]]:
    if not sessions:
        return {}
    rests = _rests_between(sessions[0].campaign_id, sessions[0].position, sessions[-1].number)
    return {
        session.pk: frozenset(
            character
            for character, first, last in rests
            if first <= session.number and (last is None or session.number <= last)
        )
        for session in sessions
    }


def ends(campaign: Campaign) -> dict[int, Session | None]:
    """Return the session in or after which each character died or retired."""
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
