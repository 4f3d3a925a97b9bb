"""Finding a site, a room or a door for someone who has the right to it."""

from django.shortcuts import get_object_or_404

from .. import access
from ..access import Viewer
from ..models import Door, Person, Room, Site


def site(person: Person | None, uid: str, *, referee: bool = True) -> tuple[Viewer, Site]:
    """Until a room of it has been seen, a site is the referee's secret."""
    found = get_object_or_404(Site.objects.select_related("campaign"), uid=uid, deleted=None)
    is_secret = referee or not found.rooms.filter(seen=True).exists()
    return access.member(person, found.campaign, referee=is_secret), found


def room(person: Person, uid: str) -> tuple[Viewer, Room]:
    found = get_object_or_404(Room.objects.select_related("site"), uid=uid)
    viewer, found.site = site(person, found.site.uid)
    return viewer, found


def door(person: Person, uid: str) -> tuple[Viewer, Door]:
    found = get_object_or_404(Door.objects.select_related("site"), uid=uid)
    viewer, found.site = site(person, found.site.uid)
    return viewer, found
