"""Which session someone is at. An open table may have several under way."""

import datetime
from dataclasses import dataclass

from django.utils import timezone

from ..access import Viewer
from ..models import Attendance, Campaign, Character, Session
from ..models.base import FIRST_TABLE

# Not "until midnight", because a game can run past it.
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
    return list(campaign.sessions.filter(state=Session.State.LIVE).order_by("position"))


def session_at(campaign: Campaign, table: int) -> Session | None:
    return campaign.sessions.filter(state=Session.State.LIVE, table=table).first()


def session_in_play(viewer: Viewer, character: Character | None = None) -> Session | None:
    """Return the live session that this character, or else this viewer, is part of."""
    live = live_sessions(viewer.campaign)
    return live[0] if len(live) == 1 else _own_among(live, viewer, character)


def evening_of(viewer: Viewer, asked: str = "", character: Character | None = None) -> Evening:
    """Return the evening of the session whose uid is `asked`, or else the viewer's own.

    A session that has ended stays on the screen for the rest of the evening, for its checks.
    """
    live = live_sessions(viewer.campaign)
    if len(live) == 1 and asked == live[0].uid:
        return Evening(viewer, live[0], tuple(live))
    lately = viewer.campaign.sessions.filter(
        state=Session.State.CLOSED, ended__gt=timezone.now() - AN_EVENING
    )
    ended = list(lately.order_by("-ended"))
    choices = [*live, *ended]
    session = next((each for each in choices if each.uid == asked), None)
    if session is None and choices:
        # Whoever's session ended while another table plays on stays with their own.
        beside = [each for each in ended if not live or each.table != live[0].table]
        session = _own_among([*live, *beside], viewer, character) or choices[0]
    return Evening(viewer, session, tuple(live))


def _own_among(
    sessions: list[Session], viewer: Viewer, character: Character | None
) -> Session | None:
    if len(sessions) < 2:
        return next(iter(sessions), None)
    rows = Attendance.objects.filter(session__in=sessions)
    playing = list(rows.values_list("session", "character", "player"))
    characters = {session for session, who, _ in playing if character and who == character.pk}
    refereed = {session.pk for session in sessions if viewer.holds(session.referee_id)}
    attended = {session for session, _, player in playing if viewer.holds(player)}
    own = characters or refereed or attended
    return next((session for session in sessions if session.pk in own), None)
