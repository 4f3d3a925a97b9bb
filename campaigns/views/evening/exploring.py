"""What the Explore tab's buttons do."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from ... import access
from ...access import Viewer
from ...actions import exploring, site_fights, site_rooms
from ...forms.site_rooms import RoomNoteForm
from ...models import Door, Person, Room, Session
from ...queries.fights import live_fight
from ..fight_answers import open_afresh
from ..identity import known_person
from ..panels import come_back, show_here
from .explore import ALL
from .whereabouts import senders_evening, tonight_address

View = Callable[[HttpRequest, str], HttpResponse]


def _back(request: HttpRequest, viewer: Viewer, **picks: str) -> HttpResponse:
    address = tonight_address(viewer.campaign, stage="explore", **picks)
    return come_back(request, address, **picks)


def _session(request: HttpRequest, viewer: Viewer) -> Session | None:
    return senders_evening(request, viewer).session


@require_POST
def enter(request: HttpRequest, uid: str) -> HttpResponse:
    """Move the party to the room of this site whose number is sent as `room`."""
    person = known_person(request)
    viewer, site = access.site(person, uid)
    room = {str(room.number): room for room in site.rooms.all()}.get(request.POST.get("room", ""))
    if room is None:
        raise Refusal("That room has been removed.")
    evening = senders_evening(request, viewer)
    exploring.enter(person, room, evening.session)
    if fight := live_fight(viewer.campaign, evening.table):
        messages.info(request, f"The party has moved, but “{fight.name}” is still under way.")
    return _back(request, viewer, site="", room="")


@require_POST
def leave(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    exploring.leave(person, viewer.campaign, _session(request, viewer))
    return _back(request, viewer, site=ALL, room="")


def _in_a_room(action: Callable[[Person, Room, Session | None], None]) -> View:
    @require_POST
    def view(request: HttpRequest, uid: str) -> HttpResponse:
        person = known_person(request)
        viewer, room = access.room(person, uid)
        action(person, room, _session(request, viewer))
        return _back(request, viewer)

    return view


def _at_a_door(action: Callable[[Person, Door, Session | None], None]) -> View:
    @require_POST
    def view(request: HttpRequest, uid: str) -> HttpResponse:
        person = known_person(request)
        viewer, door = access.door(person, uid)
        action(person, door, _session(request, viewer))
        return _back(request, viewer)

    return view


search = _in_a_room(exploring.search)
take_salvage = _in_a_room(exploring.take_salvage)
open_door = _at_a_door(exploring.open_door)
take_key = _at_a_door(exploring.take_key)


@require_POST
def fight(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, room = access.room(person, uid)
    table = senders_evening(request, viewer).table
    return open_afresh(request, site_fights.fight_in(person, room, table=table))


@require_POST
def mark_cleared(request: HttpRequest, uid: str) -> HttpResponse:
    """Mark a room's monsters as dealt with, by talk or by stealth. With `back`, they return."""
    person = known_person(request)
    viewer, room = access.room(person, uid)
    site_rooms.edit_room(person, room, {"cleared": "back" not in request.POST})
    return _back(request, viewer)


@require_POST
def note(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, room = access.room(person, uid)
    form = RoomNoteForm(request.POST, room)
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            site_rooms.edit_room(person, room, {"note": clean["note"]}, clean["seen"])
            return _back(request, viewer)
    picks = {"site": room.site.uid, "room": str(room.number)}
    address = tonight_address(viewer.campaign, stage="explore", **picks)
    return show_here(request, address, note_form=form)
