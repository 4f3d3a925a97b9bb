"""Seats, and who holds them."""

from django.db import transaction

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..models import Adjustment, Campaign, Person, Player
from ..models.base import MAX_PLAYERS, new_token
from .characters import add_name_only
from .roster import refold
from .writing import Writer, in_campaign, lock_campaign, tidy_name


def add_player(person: Person, campaign: Campaign, name: str, character: str = "") -> Player:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        player = _new_seat(viewer.campaign, name, "Add an initial to tell them apart.")
        writer.record("player.add", f"Added {player.name}", after={"player": player.uid})
        if character:
            add_name_only(person, player, character)
        return player


@transaction.atomic
def join(person: Person, token: str, name: str) -> Player:
    campaign = lock_campaign(access.invitation(token))
    if held := access.seats_held(person, campaign):
        return held[0]
    advice = "If that is you, ask the referee for your personal link. If not, add an initial."
    player = _new_seat(campaign, name, advice)
    player.holders.add(person)
    writer = Writer(person, Viewer(campaign, (player,)))
    writer.record("player.join", "Joined", after={"player": player.uid})
    return player


@transaction.atomic
def take_seat(person: Person, token: str) -> Player:
    """Use a personal link."""
    campaign = lock_campaign(access.personal_link(token).campaign)
    player = access.personal_link(token)  # it may have been reissued while we waited
    player.holders.add(person)
    Writer(person, Viewer(campaign, (player,))).record("player.link", "Used their personal link")
    return player


def rename_player(person: Person, player: Player, name: str) -> None:
    with in_campaign(person, player.campaign) as (writer, viewer):
        access.require(viewer.acts_for(player.pk))
        name = _free_name(viewer.campaign, name, "Add an initial to tell them apart.", player)
        Player.objects.filter(pk=player.pk).update(name=name)
        writer.record(
            "player.rename",
            f"Renamed {player.name} to {name}",
            before={"player": player.uid, "name": player.name},
            after={"player": player.uid, "name": name},
        )


def reissue_link(person: Person, player: Player, *, detach_accounts: bool = False) -> None:
    """The old link stops working, and so does every device that used it as a guest."""
    with in_campaign(person, player.campaign) as (writer, viewer):
        access.require(viewer.acts_for(player.pk))
        others = player.holders.exclude(pk=person.pk)
        # Whoever has only a link must not be able to lock the seat's account out.
        detach = detach_accounts and viewer.is_referee and person.user_id
        player.holders.remove(*(others if detach else others.filter(user=None)))
        Player.objects.filter(pk=player.pk).update(token=new_token())
        writer.record("player.reissue", f"Made a new personal link for {player.name}")


def remove_player(person: Person, player: Player) -> None:
    """Remove a seat that has never played. Its characters go to its holder, or the referee."""
    with in_campaign(person, player.campaign, referee=True) as (writer, viewer):
        if player.is_referee or player.attendance.exists():
            raise Refusal(f"{player.name} is part of this campaign's history, so the seat stays.")
        holders = sorted(player.holders.all(), key=lambda holder: holder.user_id is None)
        Adjustment.objects.filter(character__player=player).delete()
        refold(viewer.campaign)
        player.characters.update(player=None, owner=holders[0] if holders else person)
        writer.record("player.remove", f"Removed {player.name}", before={"name": player.name})
        player.delete()


def _new_seat(campaign: Campaign, name: str, advice: str) -> Player:
    if campaign.players.count() >= MAX_PLAYERS:
        raise Refusal(f"A campaign can have at most {MAX_PLAYERS} players.", "name")
    return campaign.players.create(name=_free_name(campaign, name, advice))


def _free_name(campaign: Campaign, name: str, advice: str, own: Player | None = None) -> str:
    name = tidy_name(name)
    for other in campaign.players.all():
        if other != own and other.name.casefold() == name.casefold():
            raise Refusal(
                f"This campaign already has a player called {other.name}. {advice}", "name"
            )
    return name
