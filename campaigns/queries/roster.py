from dataclasses import dataclass
from functools import cached_property

from ..models import Adventure, Attendance, Campaign, Character, Check, Player, Session
from . import campaigns, characters, sessions


@dataclass(frozen=True)
class Calendar:
    """Where a campaign stands in its run of sessions."""

    campaign: Campaign
    last: Session | None
    live: Session | None
    playing: dict[int, Attendance]  # in the live session, by character

    @property
    def next_number(self) -> int:
        """The session under way, or else the coming one."""
        return sessions.number_after(self.last, self.campaign)


@dataclass(frozen=True)
class Roster:
    """The stored standings. Reading them never replays the log."""

    calendar: Calendar
    players: list[Player]
    characters: list[Character]  # deleted ones too
    adventures: dict[int, Adventure]  # unfinished
    owed: list[Check]

    @cached_property
    def stables(self) -> dict[int | None, list[Character]]:
        stables: dict[int | None, list[Character]] = {player.pk: [] for player in self.players}
        for character in self.characters:
            if not character.deleted:
                stables.setdefault(character.player_id, []).append(character)
        return stables


def calendar(campaign: Campaign) -> Calendar:
    live = sessions.live_session(campaign)
    playing = {row.character_id: row for row in live.attendance.all()} if live else {}
    return Calendar(campaign, sessions.last_closed(campaign), live, playing)


def roster(campaign: Campaign) -> Roster:
    everyone = list(characters.characters_in(campaign))
    return Roster(
        calendar(campaign),
        campaigns.players(campaign),
        everyone,
        sessions.unfinished_adventures(everyone),
        list(sessions.owed_checks(campaign)),
    )
