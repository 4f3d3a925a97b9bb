"""Who may see and do what. Someone with no right to a thing is told that it isn't there."""

from dataclasses import dataclass

from django.http import Http404
from django.shortcuts import get_object_or_404

from .models import Campaign, Character, Check, Item, Person, Player, Roll, Session


@dataclass(frozen=True)
class Viewer:
    """Someone looking at a campaign. With no seats, they came by its read-only link."""

    campaign: Campaign
    seats: tuple[Player, ...] = ()

    @property
    def is_referee(self) -> bool:
        return any(seat.is_referee for seat in self.seats)

    def holds(self, player_id: int | None) -> bool:
        return any(seat.pk == player_id for seat in self.seats)

    def acts_for(self, player_id: int | None) -> bool:
        return self.is_referee or self.holds(player_id)


@dataclass(frozen=True)
class CharacterAccess:
    character: Character
    viewer: Viewer | None  # of its campaign, if it is in one
    can_edit: bool

    @property
    def is_referee(self) -> bool:
        return bool(self.viewer and self.viewer.is_referee)


def require(allowed: object) -> None:
    if not allowed:
        raise Http404


def seats_held(person: Person | None, campaign: Campaign) -> tuple[Player, ...]:
    return tuple(person.seats.filter(campaign=campaign).order_by("id")) if person else ()


def member(person: Person | None, campaign: Campaign, *, referee: bool = False) -> Viewer:
    viewer = Viewer(campaign, seats_held(person, campaign))
    require(viewer.is_referee if referee else viewer.seats)
    return viewer


def campaign(person: Person | None, uid: str, *, referee: bool = False) -> Viewer:
    return member(person, get_object_or_404(Campaign, uid=uid), referee=referee)


def seat(person: Person | None, uid: str) -> tuple[Viewer, Player]:
    """A seat that this person can act for."""
    player = get_object_or_404(Player.objects.select_related("campaign"), uid=uid)
    viewer = member(person, player.campaign)
    require(viewer.acts_for(player.pk))
    return viewer, player


def session(person: Person | None, uid: str, *, referee: bool = False) -> tuple[Viewer, Session]:
    found = get_object_or_404(Session.objects.select_related("campaign", "adventure"), uid=uid)
    return member(person, found.campaign, referee=referee), found


def check(person: Person | None, uid: str) -> tuple[Viewer, Check]:
    """A check that this person can roll."""
    checks = Check.objects.select_related("session__campaign", "character")
    found = get_object_or_404(checks, uid=uid)
    viewer = member(person, found.session.campaign)
    require(viewer.acts_for(found.character.player_id))
    return viewer, found


def character(
    person: Person | None, uid: str, *, edit: bool = False, referee: bool = False
) -> CharacterAccess:
    found = get_object_or_404(Character.objects.select_related("player__campaign"), uid=uid)
    if found.campaign:
        viewer = member(person, found.campaign)
        access = CharacterAccess(found, viewer, viewer.acts_for(found.player_id))
    else:
        require(person and found.owner_id == person.pk)
        access = CharacterAccess(found, None, can_edit=True)
    require(access.can_edit or not (edit or found.deleted))
    require(access.is_referee or not referee)
    return access


def item(person: Person | None, uid: str) -> Item:
    """One that this person can change: their character's, or in their campaign's stash."""
    found = get_object_or_404(Item, uid=uid)
    if isinstance(holder := found.holder, Character):
        found.character = character(person, holder.uid, edit=True).character
    else:
        member(person, holder)
    return found


def own_roll(person: Person, uid: str) -> Roll:
    return get_object_or_404(person.rolls.select_related("character"), uid=uid)


def shared_sheet(token: str) -> Character:
    return get_object_or_404(Character, share_token=token, deleted=None)


def shared_roster(token: str) -> Viewer:
    return Viewer(get_object_or_404(Campaign, roster_token=token))


def invitation(token: str) -> Campaign:
    return get_object_or_404(Campaign, invite_token=token)


def personal_link(token: str) -> Player:
    return get_object_or_404(Player.objects.select_related("campaign"), token=token)
