"""Seats, and who holds them."""

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..models import Campaign, Person, Player
from ..models.base import MAX_PLAYERS, new_token
from ..models.kinds import Kind
from .characters import add_name_only
from .edits import insert, update
from .one_use import repeat_gives_first_result
from .people import give_seat
from .scratchpad import discard_scratchpad
from .writing import Writer, action_by, for_seat, in_campaign, lock_campaign, tidy_name


@repeat_gives_first_result
def add_player(person: Person, campaign: Campaign, name: str, character: str = "") -> Player:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        player = _new_seat(viewer.campaign, name, "Add an initial to tell them apart.")
        if character:
            add_name_only(person, player, character)
        writer.record(Kind.PLAYER_ADD, f"Added {player.name}", after={"player": player.uid})
        return player


def join(person: Person, token: str, name: str) -> Player:
    with action_by(person):
        campaign = lock_campaign(access.invitation(token))
        access.require(campaign.invite_token == token)  # It may have been revoked while we waited.
        if held := access.seats_held(person, campaign):
            return held[0]
        advice = "If that is you, ask the referee for your personal link. If not, add an initial."
        player = _new_seat(campaign, name, advice)
        give_seat(person, player)
        writer = Writer(person, Viewer(campaign, (player,)))
        writer.record(Kind.PLAYER_JOIN, "Joined", after={"player": player.uid})
        return player


def take_seat(person: Person, token: str) -> Player:
    """Give this person the seat whose personal link has this token."""
    with action_by(person):
        campaign = lock_campaign(access.personal_link(token).campaign, archived=True)
        player = access.personal_link(token)  # It may have been reissued while we waited.
        give_seat(person, player)
        Writer(person, Viewer(campaign, (player,))).record(
            Kind.PLAYER_LINK, "Used their personal link"
        )
        return player


def rename_player(person: Person, player: Player, name: str) -> None:
    with for_seat(person, player) as (writer, viewer, player):
        access.require(viewer.manages(player))
        name = free_name(player.campaign, name, "Add an initial to tell them apart.", player)
        before = {"player": player.uid, "name": player.name}
        summary = f"Renamed {player.name} to {name}"
        update(player, {"name": name})
        writer.record(Kind.PLAYER_RENAME, summary, before=before, after=before | {"name": name})


def reissue_link(person: Person, player: Player, *, detach_account: bool = False) -> None:
    """Give a seat a new personal link.

    The old link stops working, and everyone else who used it loses the seat.

    The seat's own account keeps it, unless a referee detaches it from a player's seat.
    """
    with for_seat(person, player, archived=True) as (writer, viewer, player):
        access.require(viewer.manages(player))
        if detach_account and viewer.is_referee and not player.is_referee:
            update(player, {"account": None})
            discard_scratchpad(player)  # It is left from when they were a referee.
        keep = [person.pk, player.account_id or person.pk]
        player.holders.remove(*player.holders.exclude(pk__in=keep))
        update(player, {"token": new_token(), "calendar_token": new_token()})
        writer.record(Kind.PLAYER_REISSUE, f"Made a new personal link for {player.name}")


def check_room_for_a_seat(campaign: Campaign) -> None:
    if campaign.players.filter(left=None).count() >= MAX_PLAYERS:
        raise Refusal(f"A campaign can have at most {MAX_PLAYERS} players.", "name")


def _new_seat(campaign: Campaign, name: str, advice: str) -> Player:
    check_room_for_a_seat(campaign)
    return insert(Player(campaign=campaign, name=free_name(campaign, name, advice)))


def free_name(campaign: Campaign, name: str, advice: str, own: Player | None = None) -> str:
    name = tidy_name(name)
    for other in campaign.players.filter(left=None):
        if other != own and other.name.casefold() == name.casefold():
            raise Refusal(
                f"This campaign already has a player called {other.name}. {advice}", "name"
            )
    return name
