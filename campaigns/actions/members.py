"""Roles, leaving, and characters changing hands. None of it deletes any history."""

from django.utils import timezone

from rules.engine.refusal import Refusal

from .. import access
from ..models import Adjustment, Character, Person, Player, Session
from ..models.base import new_token
from ..models.kinds import Kind
from ..queries.characters import left_with_a_guest
from ..queries.newcomers import lacking
from ..queries.sessions import latest_place
from .campaigns import set_link
from .edits import insert, update
from .players import check_room_for_a_seat, free_name
from .refitting import seat
from .roster import refold
from .scratchpad import discard_scratchpad
from .stand_ins import take_back, take_out
from .writing import for_seat, on_character


def set_role(person: Person, player: Player, role: str) -> None:
    """Change a seat's role.

    Only the owner makes or unmakes a referee. Giving away ownership leaves them a co-referee.
    """
    with for_seat(person, player) as (writer, viewer, player):
        access.require(role in viewer.roles_to_give(player))
        if role == player.role:
            return
        if role == Player.Role.SPECTATOR and player.characters.filter(deleted=None, fate=""):
            raise Refusal(
                f"{player.name} has characters in play. Move or retire them first.", "role"
            )
        if role in (Player.Role.OWNER, Player.Role.REFEREE):
            if player.account is None:
                raise Refusal(f"{player.name} must attach an account to referee.", "role")
            # Other referees have seen this seat's link, which would now give more than it did.
            player.holders.set([player.account])
            update(player, {"token": new_token()})
        if role == Player.Role.OWNER:
            owner = viewer.campaign.players.get(role=Player.Role.OWNER)
            update(owner, {"role": Player.Role.REFEREE})
        before = {"player": player.uid, "role": player.role}
        update(player, {"role": role})
        summary = f"Made {player.name} {player.get_role_display().lower()}"
        writer.record(Kind.PLAYER_ROLE, summary, before=before, after=before | {"role": role})


def remove_player(person: Person, player: Player, *, renew_invitation: bool = False) -> None:
    """Leave, or remove someone. Whoever holds the seat takes its characters with them.

    With the old invitation, someone who was removed could simply join again.
    """
    with for_seat(person, player, archived=True) as (writer, viewer, player):
        access.require(viewer.manages(player))
        if player.role == Player.Role.OWNER:
            raise Refusal("The owner can't leave. Hand the campaign over first, or delete it.")
        if renew_invitation and viewer.campaign.invite_token:
            set_link(person, viewer.campaign, "invite", on=True)
        leaving = viewer.is_own_seat(player)
        others = player.holders.exclude(pk=person.pk)
        vacate(player, player.account or (person if leaving else others.first()))
        refold(viewer.campaign)
        writer.record(
            Kind.PLAYER_REMOVE, "Left the campaign" if leaving else f"Removed {player.name}"
        )


def vacate(player: Player, heir: Person | None) -> None:
    if heir:
        for character in player.characters.all():
            take_out(character, heir)
    player.holders.clear()
    player.newcomers.update(asks_to_join=None)
    discard_scratchpad(player)
    gone = {"left": timezone.now(), "account": None, "role": Player.Role.PLAYER}
    update(player, gone | {"token": new_token(), "calendar_token": new_token()})


def restore_player(person: Person, player: Player) -> None:
    """Give a seat back, with its characters if they went to a guest who hasn't been back since.

    A guest whose phone is gone can't bring them back in, and the sheets would be lost for good.
    """
    with for_seat(person, player, left=True) as (writer, viewer, player):
        access.require(viewer.is_referee)
        if player.left:
            check_room_for_a_seat(player.campaign)
        free_name(player.campaign, player.name, "Rename that player first.", player)
        for character in left_with_a_guest(player):
            if lacking(character, player.campaign.rulebook):
                raise Refusal(
                    f"{character.name} left with rules that the campaign no longer has. "
                    "Undo that change, or add the pack again, and then give the seat back."
                )
            seat(writer, character, player)
            take_back(character, player)
        update(player, {"left": None})
        writer.record(Kind.PLAYER_RESTORE, f"Gave {player.name} their seat back")


def move_character(person: Person, character: Character, player: Player) -> None:
    """Move a character to another player.

    A streak belongs to one player's use of a character, so it starts again.
    """
    with on_character(person, character, referee=True) as (writer, rights):
        character = rights.character
        _, player = access.seat(person, player.uid, playing=True)
        access.require(player.campaign == character.campaign)
        if player == character.player:
            return
        if character.attendance.filter(session__state=Session.State.LIVE):
            raise Refusal(f"{character.name} is playing now. End the session first.")
        update(character, {"player": player})
        place = {"campaign": player.campaign, "after": latest_place(player.campaign)}
        insert(Adjustment(**place, character=character, player=player, streak=0))
        refold(player.campaign)
        writer.record(
            Kind.LOG_MOVE, f"Moved {character.name} to {player.name}", character=character
        )
