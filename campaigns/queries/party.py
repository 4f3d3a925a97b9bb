"""Who is at a table this evening, and who else could come."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from django.db.models import QuerySet

from ..models import Attendance, Campaign, Character, Player, Session
from ..models.characters import TEXT_FIELDS
from ..models.compiled import compiled
from .characters import characters_in
from .evening import Evening
from .fights import likely_party
from .sessions import last_closed


class Event(StrEnum):
    """What can happen to someone's part in a session. The values are stored."""

    ARRIVED = auto()
    LEFT = auto()
    CAME_BACK = auto()
    NEVER_HERE = auto()
    DIED = auto()
    RETIRED = auto()
    RECOVERED = auto()  # a death or a retirement was taken back


@dataclass(frozen=True)
class Member:
    character: Character
    player: Player
    fate: str = ""
    left_early: bool = False
    left_out: bool = False  # of the adventure's outcome

    @property
    def is_here(self) -> bool:
        return not self.fate and not self.left_early


@dataclass(frozen=True)
class Absentee:
    """A player with nobody at the table, and the characters that they could bring."""

    player: Player
    characters: list[Character]


def members(evening: Evening) -> list[Member]:
    """Return the session's characters. With no session, those who are ready from last time."""
    if evening.session:
        return members_of(evening.session)
    if last := last_closed(evening.campaign):
        return [
            Member(member.character, member.player)
            for member in members_of(last)
            if not (member.fate or member.character.rest or member.player.left)
        ]
    return [Member(each, each.player) for each in likely_party(evening.campaign) if each.player]


@compiled
def _parts_in(session: Session) -> QuerySet[Attendance]:
    rows = Attendance.objects.filter(session=session, character__deleted=None)
    texts = (f"character__{name}" for name in TEXT_FIELDS)
    return rows.select_related("player", "character__player").defer(*texts)


@compiled
def _left_out_of(session: Session) -> QuerySet[Any, int]:
    return Session.left_out.through.objects.filter(session=session).values_list(
        "character", flat=True
    )


def members_of(session: Session) -> list[Member]:
    rows, left_out = _parts_in(session), _left_out_of(session)
    for row in rows:
        if row.character.player:
            row.character.player.campaign = session.campaign
    return [
        Member(
            row.character,
            row.player,
            row.fate or row.character.fate,
            row.left_early,
            row.character_id in left_out,
        )
        for row in rows
    ]


def at_any_table(campaign: Campaign) -> QuerySet[Attendance]:
    return Attendance.objects.filter(session__campaign=campaign, session__state=Session.State.LIVE)


def playing_now(campaign: Campaign) -> QuerySet[Attendance]:
    return at_any_table(campaign).filter(
        fate="", left_early=False, character__fate="", character__deleted=None
    )


def absentees(session: Session) -> list[Absentee]:
    """Return the players who are at no table, in order of name."""
    campaign = session.campaign
    seats = campaign.players.filter(left=None).exclude(role=Player.Role.SPECTATOR)
    seats = seats.exclude(pk__in=playing_now(campaign).values("player"))
    free = characters_in(campaign).filter(deleted=None, fate="")
    free = free.exclude(pk__in=at_any_table(campaign).values("character"))
    found = {seat.pk: Absentee(seat, []) for seat in seats}
    for character in free.only("uid", "name", "rest", "player").order_by("rest", "id"):
        if character.player_id in found:
            found[character.player_id].characters.append(character)
    return sorted(found.values(), key=lambda each: each.player.name.casefold())
