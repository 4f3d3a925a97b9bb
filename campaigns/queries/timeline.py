from dataclasses import dataclass

from django.db.models import Q

from rules.engine import fold

from ..models import Adjustment, Attendance, Campaign, Character, Check, Session
from .log import log_entries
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


def window(campaign: Campaign, until: int | None) -> Window:
    closed = campaign.sessions.filter(state=Session.State.CLOSED).defer("notes")
    shown = closed if until is None else closed.filter(number__lte=until)
    sessions = list(shown.order_by("-position")[:WINDOW])[::-1]
    now = roster(campaign)
    players = {character.pk: character.player_id or 0 for character in now.characters}
    # Who was resting when isn't stored, so this page, unlike the roster, replays the log.
    folded = fold.fold(players, log_entries(campaign), watch={session.pk for session in sessions})
    breaks = Check.objects.filter(session__in=sessions, broke=True).exclude(due_level=None)
    return Window(
        now,
        sessions,
        list(Attendance.objects.filter(session__in=sessions)),
        set(breaks.values_list("session_id", "character_id")),
        list(campaign.adjustments.filter(after__in=sessions).exclude(fate="")),
        folded.resting,
    )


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
