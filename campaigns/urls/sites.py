from django.urls import path

from ..views.evening import exploring
from ..views.sites import changes, pages, public, rooms

urlpatterns = [
    path("tools/colossus/", public.colossus, name="colossus"),
    # Sites
    path("campaigns/<slug:uid>/sites/", pages.index, name="sites"),
    path("campaigns/<slug:uid>/sites/roll/", changes.roll, name="site_roll"),
    path("campaigns/<slug:uid>/sites/new/", changes.start_empty, name="site_new"),
    path("sites/<slug:uid>/", pages.site, name="site"),
    path("sites/<slug:uid>/adventure.pdf", pages.pdf, name="site_pdf"),
    path("sites/<slug:uid>/map.jpg", pages.picture, name="site_picture"),
    path("sites/<slug:uid>/map/", changes.own_map, name="site_map"),
    path("sites/<slug:uid>/edit/", changes.edit, name="site_edit"),
    path("sites/<slug:uid>/roll/", changes.reroll, name="site_reroll"),
    path("sites/<slug:uid>/fit/", changes.refit, name="site_refit"),
    path("sites/<slug:uid>/undo/", changes.undo_edit, name="site_undo"),
    # Rooms and doors
    path("sites/<slug:uid>/rooms/new/", rooms.add_room, name="site_room_new"),
    path("rooms/<slug:uid>/", rooms.edit_room, name="site_room"),
    path("rooms/<slug:uid>/roll/", rooms.reroll_room, name="site_room_reroll"),
    path("sites/<slug:uid>/doors/new/", rooms.add_door, name="site_door_new"),
    path("doors/<slug:uid>/", rooms.edit_door, name="site_door"),
    path("doors/<slug:uid>/roll/", rooms.reroll_door, name="site_door_reroll"),
    # Exploring
    path("sites/<slug:uid>/enter/", exploring.enter, name="explore_enter"),
    path("campaigns/<slug:uid>/sites/leave/", exploring.leave, name="explore_leave"),
    path("rooms/<slug:uid>/search/", exploring.search, name="explore_search"),
    path("rooms/<slug:uid>/salvage/", exploring.take_salvage, name="explore_salvage"),
    path("rooms/<slug:uid>/fight/", exploring.fight, name="explore_fight"),
    path("rooms/<slug:uid>/cleared/", exploring.mark_cleared, name="explore_cleared"),
    path("rooms/<slug:uid>/note/", exploring.note, name="explore_note"),
    path("doors/<slug:uid>/open/", exploring.open_door, name="explore_open"),
    path("doors/<slug:uid>/key/", exploring.take_key, name="explore_key"),
]
