from campaigns.actions import exploring, site_rooms, sites
from campaigns.exchange.pictures import fit
from campaigns.models import Door, Room, Site

from ...helpers import picture
from ...sites import small_site
from .terms import ANYONE, BEFORE, MEMBERS, ON_PAGE, REFEREE

_OF_A_SITE = "site_pdf site_picture site_map site_edit site_reroll site_refit site_undo"
_OF_A_ROOM = "site_room site_room_reroll explore_search explore_salvage explore_fight"
RULES = {
    "colossus": (ANYONE, ""),
    "sites": (MEMBERS, "campaign"),
    "site": (MEMBERS, "site"),  # once they have seen a room of it
    **dict.fromkeys(["site_roll", "site_new", "explore_leave"], (REFEREE, "campaign")),
    **dict.fromkeys(_OF_A_SITE.split(), (REFEREE, "site")),
    **dict.fromkeys(["site_room_new", "site_door_new", "explore_enter"], (REFEREE, "site")),
    **dict.fromkeys([*_OF_A_ROOM.split(), "explore_cleared", "explore_note"], (REFEREE, "room")),
    **dict.fromkeys(["site_door", "site_door_reroll"], (REFEREE, "door")),
    **dict.fromkeys(["explore_open", "explore_key"], (REFEREE, "door")),
}
NOT_RESENT = set()


def things(table):
    site = sites.add_site(table.referee, table.campaign, small_site())
    sites.set_picture(table.referee, site, fit(picture()).jpeg, (4, 3))
    exploring.enter(table.referee, room := site.rooms.get(number=2))
    return {"site": site.uid, "room": room.uid, "door": site.doors.get(kind="locked").uid}


def start_a_session(w):
    w.table.play(w.spare, outcome="")


def writes(w):
    site, room = Site.objects.get(uid=w.things["site"]), Room.objects.get(uid=w.things["room"])
    site_rooms.edit_room(w.referee, room, {"note": "Damp"})
    assert Door.objects.filter(uid=w.things["door"], key_room=room).exists()
    return {
        "site_roll": {"size": "small"},
        "site_new": {"name": "Hulk"},
        "site_map": {"picture": picture},
        "site_edit": {ON_PAGE: "guarded", "name": "Hulk"},
        "site_reroll": {"fact": "reason"},
        "site_refit": {"danger": "easy"},
        "site_undo": {"change": site.campaign.changes.last().uid},
        "site_room_new": {"name": "Closet"},
        "site_room": {ON_PAGE: "hazard", "name": "Closet"},
        "site_room_reroll": {"part": "wonder"},
        "site_door_new": {"start": 1, "end": 4, "kind": "open"},
        "site_door": {"delete": ""},
        "site_door_reroll": {},
        "explore_enter": {"room": 1},
        "explore_leave": {},
        "explore_search": {BEFORE: start_a_session},
        "explore_salvage": {},
        "explore_fight": {},
        "explore_cleared": {},
        "explore_note": {"note": "Dry"},
        "explore_open": {},
        "explore_key": {},
    }
