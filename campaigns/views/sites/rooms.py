"""Adding and editing rooms and doors."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal
from rules.engine.sites.doubts import doubts
from rules.engine.sites.rerolls import ROOM_PARTS

from ... import access
from ...access import Viewer
from ...actions import site_rooms
from ...forms.site_rooms import DoorForm, NewRoomForm, RoomForm
from ...models import Door, Site
from ...queries.evening import evening_of
from ...queries.sites import load
from ..evening.whereabouts import senders_evening, tonight_address
from ..http import form_page, posted
from ..identity import known_person
from ..panels import come_back
from .pages import map_context


def _say_removed(request: HttpRequest, site: Site) -> None:
    left = load(Site.objects.get(pk=site.pk)).chart.plan
    messages.success(request, " ".join(["Removed. Undo brings it back.", *doubts(left)]))


def _way_back(request: HttpRequest, site: Site, room: int = 0) -> str:
    """Return the address that a room's form leads back to.

    A form that was opened from Tonight has `?tonight`, with the session that it showed.
    """
    if "tonight" in request.GET:
        picks = {"session": request.GET["tonight"], "site": site.uid, "room": str(room or "")}
        return tonight_address(site.campaign, stage="explore", **picks)
    return site.get_absolute_url() + (f"#room-{room}" if room else "")


@form_page
def add_room(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, site = access.site(person, uid)
    loaded = load(site)
    form = NewRoomForm(posted(request), loaded)
    if form.is_valid():
        with form.showing_refusals():
            name, joined_to = form.cleaned_data["name"], form.cleaned_data["joined_to"]
            room = site_rooms.add_room(
                person,
                site,
                name,
                joined_to=joined_to,
                centre=form.centre(),
                table=evening_of(viewer).table,
            )
            if "another" in request.POST:
                messages.success(request, f"Added room {room.number}, {room.name}.")
                return redirect("site_room_new", site.uid)
            return redirect(_way_back(request, site, room.number))
    context = {"viewer": viewer, "site": site, "form": form} | map_context(viewer, loaded)
    return render(request, "sites/new_room.html", context)


@form_page
def edit_room(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, room = access.room(person, uid)
    if "delete" in request.POST:
        site_rooms.remove_room(person, room)
        _say_removed(request, room.site)
        return redirect(_way_back(request, room.site))
    form, back = RoomForm(posted(request), room), _way_back(request, room.site, room.number)
    if form.is_valid():
        with form.showing_refusals():
            table = evening_of(viewer, request.GET.get("tonight", "")).table
            site_rooms.edit_room(person, room, form.facts(), form.cleaned_data["seen"], table=table)
            return redirect(back)
    context = {"viewer": viewer, "room": room, "form": form, "back": back}
    return render(request, "sites/room_form.html", context | map_context(viewer, load(room.site)))


@require_POST
def reroll_room(request: HttpRequest, uid: str) -> HttpResponse:
    person, part = known_person(request), request.POST.get("part", "")
    viewer, room = access.room(person, uid)
    if part not in ("", *ROOM_PARTS):
        raise Refusal("Choose what to roll again.")
    site_rooms.reroll_room(person, room, part, table=senders_evening(request, viewer).table)
    return come_back(request, _way_back(request, room.site, room.number))


@form_page
def add_door(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, site = access.site(known_person(request), uid)
    return _door_page(request, viewer, site, None)


@form_page
def edit_door(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, door = access.door(person, uid)
    if "delete" in request.POST:
        site_rooms.remove_door(person, door)
        _say_removed(request, door.site)
        return redirect(_way_back(request, door.site))
    return _door_page(request, viewer, door.site, door)


def _door_page(request: HttpRequest, viewer: Viewer, site: Site, door: Door | None) -> HttpResponse:
    form = DoorForm(posted(request), load(site), door, request.GET.get("from", ""))
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            site_rooms.save_door(known_person(request), site, form.facts(), door, clean["seen"])
            return redirect(_way_back(request, site, clean["start"]))
    page = {
        "title": f"Edit door {door.start.number}–{door.end.number}" if door else "Add a door",
        "intro": site.name,
        "back": _way_back(request, site, door.start.number if door else 0),
        "deletable": door is not None,
    }
    return render(request, "form_page.html", {"viewer": viewer, "form": form} | page)


@require_POST
def reroll_door(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    door = access.door(person, uid).row
    site_rooms.reroll_door(person, door)
    return come_back(request, _way_back(request, door.site, door.start.number))
