from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from rules.engine.house_rules import HouseRules

from ..models import Adventure, Attendance, Campaign, Character, Check, Player, Session
from ..models.characters import TEXT_FIELDS
from ..models.compiled import compiled
from . import absences, campaigns, characters, sessions
from .evening import live_sessions


@dataclass(frozen=True)
class Calendar:
    """The point that a campaign has reached in its run of sessions."""

    campaign: Campaign
    last: Session | None
    live: Session | None  # the first, if an open table has several
    playing: dict[int, Attendance]  # in any of `tonight`, by character
    tonight: tuple[Session, ...] = ()  # those under way, other than old ones that were reopened
    # The characters at later tables that have ended first. Tonight serves none of their rests.
    finished: frozenset[int] = frozenset()

    @property
    def next_number(self) -> int:
        """Return the number of the session under way, or else of the coming one."""
        return sessions.number_after(self.last, self.campaign)

    @property
    def coming_number(self) -> int:
        """Return the number that a session would take if it started now."""
        return max([self.next_number, *(session.number + 1 for session in self.tonight)])

    def back_for(self, character: Character) -> int | None:
        """Return the number of the session for which a character will be back from its rest.

        Return None if it isn't resting, or if that depends on when its player comes.
        """
        if not character.rest or self.rules.rest_needs_player:
            return None
        row = self.playing.get(character.pk)
        served = sum(
            not (session.same_evening or (row and row.session_id == session.pk))
            for session in self.tonight
            if character.pk not in self.finished
        )
        return self.coming_number + character.rest - served

    @cached_property
    def rules(self) -> HouseRules:
        return self.campaign.rules


@dataclass(frozen=True)
class Roster:
    """The stored standings. Reading them never replays the log."""

    calendar: Calendar
    seats: list[Player]  # spectators and those who have left too
    characters: list[Character]  # deleted ones too
    adventures: dict[int, Adventure]  # unfinished
    owed: list[Check]

    @property
    def players(self) -> list[Player]:
        return [seat for seat in self.seats if not seat.left and not seat.is_spectator]

    @cached_property
    def dormant(self) -> dict[int, int | None]:
        """Return the players who have stayed away, each with the last session that they came to."""
        return absences.dormant_players(self.calendar.campaign)

    @cached_property
    def stables(self) -> dict[int | None, list[Character]]:
        stables: dict[int | None, list[Character]] = {player.pk: [] for player in self.seats}
        for character in self.characters:
            if not character.deleted:
                stables.setdefault(character.player_id, []).append(character)
        return stables


def calendar(campaign: Campaign) -> Calendar:
    last, live = sessions.last_closed(campaign), live_sessions(campaign)
    end = last.position if last else float("-inf")
    tonight = tuple(each for each in live if not each.was_closed or each.position > end)
    playing = {row.character_id: row for row in attendance_at(list(tonight))}
    finished: frozenset[int] = frozenset()
    if tonight and tonight[0].position < end:
        later = campaign.sessions.filter(
            state=Session.State.CLOSED, position__gt=tonight[0].position
        )
        finished = frozenset(later.values_list("attendance__character", flat=True))
    return Calendar(campaign, last, next(iter(live), None), playing, tonight, finished)


def roster(campaign: Campaign, only: tuple[str, ...] = ()) -> Roster:
    everyone = _everyone(campaign, only=only)
    return Roster(
        calendar(campaign),
        campaigns.players(campaign),
        everyone,
        sessions.unfinished_adventures(everyone),
        list(sessions.owed_checks(campaign)) if any(c.checks_owed for c in everyone) else [],
    )


@compiled
def attendance_at(sessions: list[Session]) -> QuerySet[Attendance]:
    return Attendance.objects.filter(session__in=sessions)


@compiled
def _everyone(campaign: Campaign, *, only: tuple[str, ...]) -> QuerySet[Character]:
    rows = characters.characters_in(campaign)
    return rows.only(*only) if only else rows


def with_hit_points(uids: list[str]) -> dict[str, Character]:
    """Return these characters with all that their hit points are worked out from."""
    rows = Character.objects.select_related("player__campaign").defer(*TEXT_FIELDS)
    return rows.in_bulk(uids, field_name="uid")
