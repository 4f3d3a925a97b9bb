from dataclasses import dataclass
from functools import cached_property

from rules.engine.house_rules import HouseRules

from ..models import Adventure, Attendance, Campaign, Character, Check, Player, Session
from ..models.characters import TEXT_FIELDS
from . import absences, campaigns, characters, sessions


@dataclass(frozen=True)
class Calendar:
    """Where a campaign stands in its run of sessions."""

    campaign: Campaign
    last: Session | None
    live: Session | None
    playing: dict[int, Attendance]  # in a session under way at the end of the log, by character

    @property
    def next_number(self) -> int:
        """The session under way, or else the coming one."""
        return sessions.number_after(self.last, self.campaign)

    def back_for(self, character: Character) -> int | None:
        """None if it isn't resting, or if that depends on when its player comes."""
        if not character.rest or self.rules.rest_needs_player:
            return None
        same_evening = bool(self.playing and self.live and self.live.same_evening)
        return self.next_number + character.rest + (same_evening or character.pk in self.playing)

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
        """The players who have stayed away, each with the last session that they came to."""
        return absences.dormant_players(self.calendar.campaign)

    @cached_property
    def stables(self) -> dict[int | None, list[Character]]:
        stables: dict[int | None, list[Character]] = {player.pk: [] for player in self.seats}
        for character in self.characters:
            if not character.deleted:
                stables.setdefault(character.player_id, []).append(character)
        return stables


def calendar(campaign: Campaign) -> Calendar:
    last, live = sessions.last_closed(campaign), sessions.live_session(campaign)
    tonight = live.attendance.all() if live and (not last or live.position > last.position) else ()
    return Calendar(campaign, last, live, {row.character_id: row for row in tonight})


def roster(campaign: Campaign, only: tuple[str, ...] = ()) -> Roster:
    rows = characters.characters_in(campaign)
    everyone = list(rows.only(*only) if only else rows)
    return Roster(
        calendar(campaign),
        campaigns.players(campaign),
        everyone,
        sessions.unfinished_adventures(everyone),
        list(sessions.owed_checks(campaign)) if any(c.checks_owed for c in everyone) else [],
    )


def with_hit_points(uids: list[str]) -> dict[str, Character]:
    """Return these characters with all that their hit points are worked out from."""
    return Character.objects.defer(*TEXT_FIELDS).in_bulk(uids, field_name="uid")
