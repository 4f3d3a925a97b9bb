"""Which session someone is at. An open table may have several under way."""

import datetime
from collections.abc import Iterable, Sized
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from ..access import Viewer
from ..models import Attendance, Campaign, Character, Session
from ..models.base import FIRST_TABLE, MAX_TABLES
from ..models.compiled import compiled

# An evening doesn't simply end at midnight, because a game can run past it.
AN_EVENING = datetime.timedelta(hours=12)


@dataclass(frozen=True)
class Evening:
    """What Tonight shows one viewer."""

    viewer: Viewer
    session: Session | None  # under way, or ended this evening
    every_live: tuple[Session, ...]

    @property
    def campaign(self) -> Campaign:
        return self.viewer.campaign

    @property
    def live(self) -> Session | None:
        """Return the session, while it is under way."""
        return self.session if self.session and self.session.is_live else None

    @property
    def table(self) -> int:
        return self.session.table if self.session else FIRST_TABLE


def live_sessions(campaign: Campaign) -> list[Session]:
    return _live(campaign)


@compiled
def _live(campaign: Campaign) -> QuerySet[Session]:
    return Session.objects.filter(campaign=campaign, state=Session.State.LIVE).order_by("position")


def is_being_played(campaign: Campaign) -> bool:
    """Return whether a session is under way, which the header of every campaign page shows."""
    return bool(_live(campaign))


def session_at(campaign: Campaign, table: int) -> Session | None:
    return campaign.sessions.filter(state=Session.State.LIVE, table=table).first()


def can_add_a_table(campaign: Campaign, live: Sized) -> bool:
    """Return whether another session may start beside these, which are under way."""
    return campaign.kind == Campaign.Kind.OPEN and 0 < len(live) < MAX_TABLES


def at_other_tables(campaign: Campaign, own: Session | None) -> dict[int, Session]:
    """Return the session that each player is in, of those under way other than `own`."""
    if campaign.kind != Campaign.Kind.OPEN:
        return {}
    rows = Attendance.objects.filter(
        session__campaign=campaign, session__state=Session.State.LIVE, left_early=False, fate=""
    )
    return {
        row.player_id: row.session for row in rows.exclude(session=own).select_related("session")
    }


def is_in_the_past(session: Session) -> bool:
    """Return whether the log has gone on since this session, other than at tables beside it."""
    if not session.was_closed:
        return False
    later = Session.objects.filter(
        campaign=session.campaign_id, state=Session.State.CLOSED, position__gt=session.position
    )
    if session.created > timezone.now() - AN_EVENING:
        later = later.filter(Q(table=session.table) | Q(ended=None))
    return later.exists()


def session_in_play(viewer: Viewer, character: Character | None = None) -> Session | None:
    """Return the live session that this character, or else this viewer, is part of."""
    live = live_sessions(viewer.campaign)
    if not live or _is_the_only_table(live, viewer.campaign):
        return next(iter(live), None)
    beside = _beside(live, _ended_lately(viewer.campaign))
    if own := _own_among([*live, *beside], viewer, character):
        return own if own.is_live else None
    return live[0] if len(live) == 1 else None


def evening_of(viewer: Viewer, asked: str = "", character: Character | None = None) -> Evening:
    """Return the evening of the session whose uid is `asked`, or else the viewer's own.

    A session that has ended stays on the screen for the rest of the evening, for its checks.
    """
    live = live_sessions(viewer.campaign)
    session = next((each for each in live if each.uid == asked), None)
    if session is None and not asked and _is_the_only_table(live, viewer.campaign):
        session = live[0]
    if session is None:
        ended = _ended_lately(viewer.campaign)
        choices = [*live, *_beside(live, ended)]
        session = next((each for each in choices if each.uid == asked), None)
        session = session or _own_among(choices, viewer, character) or next(iter(choices), None)
    return Evening(viewer, session, tuple(live))


def tables_to_switch(evening: Evening) -> list[Session]:
    """Return the latest session at each of the evening's tables, or none if there is only one."""
    ended = _ended_lately(evening.campaign) if evening.campaign.kind == Campaign.Kind.OPEN else []
    latest = _latest_by_table(evening.every_live, ended)
    return sorted(latest.values(), key=lambda session: session.number) if len(latest) > 1 else []


def _is_the_only_table(live: list[Session], campaign: Campaign) -> bool:
    return len(live) == 1 and campaign.kind != Campaign.Kind.OPEN


def _ended_lately(campaign: Campaign) -> list[Session]:
    return _ended_since(campaign, timezone.now() - AN_EVENING)


@compiled
def _ended_since(campaign: Campaign, since: datetime.datetime) -> QuerySet[Session]:
    ended = Session.objects.filter(campaign=campaign, state=Session.State.CLOSED, ended__gt=since)
    return ended.order_by("-ended")


def _latest_by_table(live: Iterable[Session], ended: list[Session]) -> dict[int, Session]:
    """Return each table's session under way, or else its last. `ended` has the latest first."""
    return {session.table: session for session in (*reversed(ended), *live)}


def _beside(live: list[Session], ended: list[Session]) -> list[Session]:
    """Return the ended sessions whose tables nobody has sat down at since."""
    latest = _latest_by_table(live, ended)
    return [session for session in ended if latest[session.table] == session]


def _own_among(
    sessions: list[Session], viewer: Viewer, character: Character | None
) -> Session | None:
    """Return the first that the character is in, or else the first that the viewer runs or is in.

    Someone who has left one table for another belongs to the second.
    """
    if len(sessions) < 2:
        return next(iter(sessions), None)
    rows = Attendance.objects.filter(session__in=sessions)
    playing = list(rows.values_list("session", "character", "player", "left_early"))
    for has_left in (False, True):
        seats = [
            (session, who, player) for session, who, player, left in playing if left == has_left
        ]
        own = {session for session, who, _ in seats if character and who == character.pk} or (
            {session for session, _, player in seats if viewer.holds(player)}
            | {session.pk for session in sessions if viewer.holds(session.referee_id)}
        )
        if own:
            return next(session for session in sessions if session.pk in own)
    return None
