"""Who may see and do what. Someone with no right to a thing is told that it isn't there."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from .models import (
    Campaign,
    Change,
    Character,
    Check,
    Combatant,
    Door,
    Entry,
    Fight,
    Item,
    Job,
    OwnMonster,
    OwnTable,
    Person,
    Picture,
    Player,
    Roll,
    Room,
    Scene,
    Session,
    ShipCombat,
    Site,
    Step,
    Upload,
)
from .models.compiled import compiled

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Viewer:
    """A person who is looking at a campaign. With no seats, they came by its read-only link."""

    campaign: Campaign
    seats: tuple[Player, ...] = ()
    person: Person | None = None

    @property
    def is_referee(self) -> bool:
        return any(seat.is_referee for seat in self.seats)

    def holds(self, player_id: int | None) -> bool:
        return any(seat.pk == player_id for seat in self.seats)

    @property
    def is_owner(self) -> bool:
        return any(seat.role == Player.Role.OWNER for seat in self.seats)

    @property
    def can_write(self) -> bool:
        return any(not seat.is_spectator for seat in self.seats)

    def acts_for(self, player_id: int | None) -> bool:
        return self.is_referee or (self.can_write and self.holds(player_id))

    @property
    def can_run(self) -> bool:
        """Return whether to offer a referee's buttons, which an archived campaign has none of."""
        return self.is_referee and self.campaign.is_active

    def can_change_for(self, player_id: int | None) -> bool:
        """Return whether to offer this seat's buttons, which an archived campaign has none of."""
        return self.acts_for(player_id) and self.campaign.is_active

    def is_own_seat(self, player: Player) -> bool:
        """Return whether the seat is the viewer's own, and not a player's that a referee holds."""
        return self.holds(player.pk) and (player.is_referee or not self.is_referee)

    def manages(self, player: Player) -> bool:
        """Return whether the viewer may change this seat's name and personal link.

        A co-referee may not change another referee's.
        """
        return self.holds(player.pk) or self.is_owner or (self.is_referee and not player.is_referee)

    def roles_to_give(self, player: Player) -> list[Player.Role]:
        if self.is_owner and player.role != Player.Role.OWNER:
            return list(Player.Role)
        ordinary = self.is_referee and not player.is_referee
        return [Player.Role.PLAYER, Player.Role.SPECTATOR] if ordinary else []

    def may_undo(self, change: Change) -> bool:
        if self.is_referee:
            return True
        own = self.person and change.person_id == self.person.pk and self.can_write
        # Of secrets, only a character's private notes are a player's.
        theirs = self.holds(change.character.player_id) if change.character else not change.secret
        return bool(own and theirs and change.kind in Change.PLAYERS_KINDS)


class Found(NamedTuple, Generic[_Row]):
    """A row that someone may reach, and that person as a viewer of its campaign."""

    viewer: Viewer
    row: _Row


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
    return tuple(_seats(person, campaign)) if person else ()


@compiled
def _seats(person: Person, campaign: Campaign) -> QuerySet[Player]:
    return Player.objects.filter(holders=person, campaign=campaign).order_by("id")


@compiled
def _campaign(uid: str) -> QuerySet[Campaign]:
    return Campaign.objects.filter(uid=uid)


@compiled
def _character(uid: str) -> QuerySet[Character]:
    return Character.objects.select_related("player__campaign").filter(uid=uid)


def the_one(rows: list[_Row]) -> _Row:
    require(rows)
    return rows[0]


def member(
    person: Person | None, campaign: Campaign, *, referee: bool = False, writing: bool = False
) -> Viewer:
    viewer = Viewer(campaign, seats_held(person, campaign), person)
    require(viewer.is_referee if referee else viewer.can_write if writing else viewer.seats)
    return _unless_deleted(viewer)


def _unless_deleted(viewer: Viewer) -> Viewer:
    require(viewer.campaign.state != Campaign.State.DELETED)
    return viewer


def campaign(
    person: Person | None, uid: str, *, referee: bool = False, writing: bool = False
) -> Viewer:
    return member(person, the_one(_campaign(uid)), referee=referee, writing=writing)


def owned_campaign(person: Person, uid: str) -> Viewer:
    """Return the person as the owner of this campaign, even if it has been deleted."""
    found = get_object_or_404(Campaign, uid=uid)
    viewer = Viewer(found, seats_held(person, found), person)
    require(viewer.is_owner)
    return viewer


def seat(
    person: Person | None, uid: str, *, playing: bool = False, left: bool = False
) -> Found[Player]:
    """Return a seat that this person holds or can act for. `playing` rules out a spectator's."""
    player = get_object_or_404(Player.objects.select_related("campaign"), uid=uid)
    viewer = member(person, player.campaign)
    require(viewer.is_referee or viewer.holds(player.pk))
    require((left or not player.left) and not (playing and player.is_spectator))
    return Found(viewer, player)


def change(person: Person, uid: str) -> Found[Change]:
    """Return a change that this person may undo."""
    found = get_object_or_404(Change, uid=uid, part_of=None)
    viewer = member(person, get_object_or_404(Campaign, pk=found.campaign_id))
    require(viewer.may_undo(found))
    return Found(viewer, found)


def entry(person: Person | None, uid: str, *, edit: bool = False) -> Found[Entry]:
    found = get_object_or_404(Entry.objects.select_related("campaign"), uid=uid, deleted=None)
    viewer = member(person, found.campaign, referee=found.secret)
    require(viewer.acts_for(found.author_id) or not edit)
    return Found(viewer, found)


def picture(person: Person | None, uid: str) -> Found[Picture]:
    """Return a picture of this person's campaign. `queries.pictures` says if they may see it."""
    found = get_object_or_404(Picture.objects.select_related("campaign").defer("jpeg"), uid=uid)
    return Found(member(person, found.campaign), found)


def scene(person: Person, uid: str) -> Scene:
    found = get_object_or_404(Scene.objects.select_related("session__campaign"), uid=uid)
    member(person, found.session.campaign, referee=True)
    return found


def session(person: Person | None, uid: str, *, referee: bool = False) -> Found[Session]:
    found = get_object_or_404(Session.objects.select_related("campaign", "adventure"), uid=uid)
    return Found(member(person, found.campaign, referee=referee), found)


def check(person: Person | None, uid: str) -> Found[Check]:
    """Return a check that this person can roll."""
    checks = Check.objects.select_related("session__campaign", "character")
    found = get_object_or_404(checks, uid=uid)
    viewer = member(person, found.session.campaign)
    require(viewer.acts_for(found.character.player_id))
    return Found(viewer, found)


def character(
    person: Person | None, uid: str, *, edit: bool = False, referee: bool = False
) -> CharacterAccess:
    found = the_one(_character(uid))
    if found.campaign and found.campaign.state == Campaign.State.DELETED:
        # Its player can still read it, print it and copy it.
        require(found.player in seats_held(person, found.campaign))
        access = CharacterAccess(found, None, can_edit=False)
    elif found.campaign:
        viewer = member(person, found.campaign)
        access = CharacterAccess(found, viewer, viewer.acts_for(found.player_id))
    else:
        require(person and found.owner_id == person.pk)
        access = CharacterAccess(found, None, can_edit=True)
    require(access.can_edit or not (edit or found.deleted))
    require(access.is_referee or not referee)
    return access


def item(person: Person | None, uid: str) -> Item:
    """Return an item that this person can change: their character's, or one in the stash."""
    found = get_object_or_404(Item, uid=uid)
    if isinstance(holder := found.holder, Character):
        found.character = character(person, holder.uid, edit=True).character
    else:
        member(person, holder, writing=True)
    return found


def fight(person: Person | None, uid: str, *, referee: bool = False) -> Found[Fight]:
    """Return a fight of this person's campaign.

    Until it begins, a fight is the referee's secret.
    """
    found = get_object_or_404(Fight.objects.select_related("campaign"), uid=uid)
    require(found.state != Fight.State.DELETED)
    return Found(member(person, found.campaign, referee=referee or found.is_prepared), found)


def combatant(person: Person, uid: str) -> Combatant:
    found = get_object_or_404(Combatant.objects.select_related("fight"), uid=uid)
    found.fight = fight(person, found.fight.uid, referee=True).row
    return found


def step(person: Person, uid: str) -> Step:
    """Return a step of a fight or a ship combat that this person may undo."""
    found = get_object_or_404(Step, uid=uid)
    member(person, found.owner.campaign, referee=True)
    return found


def monster(person: Person, uid: str) -> Found[OwnMonster]:
    found = get_object_or_404(OwnMonster.objects.select_related("campaign"), uid=uid, deleted=None)
    return Found(member(person, found.campaign, referee=True), found)


def table(person: Person, uid: str) -> OwnTable:
    found = get_object_or_404(OwnTable.objects.select_related("campaign"), uid=uid)
    member(person, found.campaign, referee=True)
    return found


def ship_combat(person: Person | None, uid: str, *, writing: bool = False) -> Found[ShipCombat]:
    found = get_object_or_404(ShipCombat.objects.select_related("campaign"), uid=uid)
    return Found(member(person, found.campaign, writing=writing), found)


def site(person: Person | None, uid: str, *, referee: bool = True) -> Found[Site]:
    """Return a site of this person's campaign.

    Until a room of it has been seen, a site is the referee's secret.
    """
    found = get_object_or_404(Site.objects.select_related("campaign"), uid=uid, deleted=None)
    is_secret = referee or not found.rooms.filter(seen=True).exists()
    return Found(member(person, found.campaign, referee=is_secret), found)


def room(person: Person, uid: str) -> Found[Room]:
    found = get_object_or_404(Room.objects.select_related("site"), uid=uid)
    viewer, found.site = site(person, found.site.uid)
    return Found(viewer, found)


def door(person: Person, uid: str) -> Found[Door]:
    found = get_object_or_404(Door.objects.select_related("site"), uid=uid)
    viewer, found.site = site(person, found.site.uid)
    return Found(viewer, found)


def upload(person: Person, uid: str) -> tuple[Upload, Viewer | None]:
    """Return this person's upload, and the viewer of the campaign that it is for, if any."""
    found = get_object_or_404(person.uploads.select_related("onto").defer("content"), uid=uid)
    return found, member(person, found.onto, referee=True) if found.onto else None


def job(person: Person, uid: str) -> Job:
    return get_object_or_404(person.jobs.select_related("campaign"), uid=uid)


def own_roll(person: Person, uid: str) -> Roll:
    return get_object_or_404(person.rolls.select_related("character"), uid=uid)


def shared_sheet(token: str) -> Character:
    return get_object_or_404(Character, share_token=token, deleted=None)


def shared_roster(token: str) -> Viewer:
    return _unless_deleted(Viewer(get_object_or_404(Campaign, roster_token=token)))


def invitation(token: str) -> Campaign:
    return _unless_deleted(Viewer(get_object_or_404(Campaign, invite_token=token))).campaign


def calendar(token: str) -> Campaign:
    found = get_object_or_404(Campaign, players__calendar_token=token)
    return _unless_deleted(Viewer(found)).campaign


def personal_link(token: str) -> Player:
    player = get_object_or_404(Player.objects.select_related("campaign"), token=token, left=None)
    _unless_deleted(Viewer(player.campaign))
    return player
