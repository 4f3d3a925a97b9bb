"""Nothing that the party hasn't found reaches a player."""

import io
import json
from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import accounts, exploring, site_rooms, sites, undo
from campaigns.exchange.pictures import fit

from ...helpers import fresh, import_file, picture, text_of
from ...sites import SECRET, small_site
from ..test_access import RULES

# The unseen rooms' edges and centres, which no seen room shares.
UNSEEN_SHAPES = ("671,", "771,", "721,", ",437", ",497", ",467", ": 671", ": 437")


def all_that_a_player_can_fetch(table, aboard):
    things = {"campaign": table.campaign.uid, "site": aboard.site.uid, "character": aboard.rook.uid}
    things["session"] = aboard.session.uid
    addresses = [
        reverse(route, args=[things[argument]])
        for route, (_, argument) in RULES.items()
        if argument in things
        and route not in ("live", "party_file", "campaign_screen", "sheet_file")
    ]
    picks = f"site={aboard.site.uid}&room=3"
    addresses += [f"{aboard.tonight}?{picks}{stage}" for stage in ("", "&stage=explore")]
    search = reverse("campaign_search", args=[table.campaign.uid])
    addresses += [f"{search}?q={word}" for word in ("vault", "boxes", "warden", "galley", "behind")]
    fetched = {address: aboard.player.get(address).getvalue() for address in addresses}
    token = accounts.make_token(table.holder("Mara"), "Bot", read_only=True)
    for path in (f"campaigns/{table.campaign.uid}/sites", f"sites/{aboard.site.uid}"):
        answer = aboard.player.get(f"/api/v1/{path}", headers={"Authorization": f"Bearer {token}"})
        assert "Warden Nine" in answer.text
        fetched[path] = answer.content
    return {address: content.decode(errors="ignore") for address, content in fetched.items()}


def test_no_unseen_room_or_hidden_door_reaches_a_player(table, aboard):
    aboard.go(2, 1, 2)
    site_rooms.edit_room(table.referee, aboard.room(2), {"note": SECRET})
    aboard.go(3)  # by a slip of the finger
    slip = table.campaign.changes.last()
    exploring.search(table.referee, aboard.room(3), aboard.session, dice=lambda sides: sides)
    undo.undo(table.referee, slip)
    for address, text in all_that_a_player_can_fetch(table, aboard).items():
        assert SECRET not in text, address
        assert "is-hidden" not in text, address
        if "Galley" in text and "<svg viewBox" in text:
            drawing = text.partition('id="site-map"')[2].partition("</div>")[0]
            assert not [shape for shape in UNSEEN_SHAPES if shape in drawing], address
    known = text_of(aboard.player.get(aboard.site.get_absolute_url()))
    assert "Pots swing. Doors to 1 Airlock. Unexplored: a locked door at the right." in known
    referees = table.client.get(aboard.site.get_absolute_url()).text
    assert all(secret in referees for secret in (SECRET, "is-hidden", *UNSEEN_SHAPES[:6]))


def test_a_hidden_door_shows_once_it_is_found(table, aboard):
    aboard.go(2, 4)
    exploring.open_door(table.referee, aboard.door(5), aboard.session)
    page = text_of(aboard.player.get(aboard.tonight))
    assert "Unexplored: a locked door at the right; a door at the bottom." in page


def test_a_hidden_door_between_two_seen_rooms_is_in_no_map_or_export(table, aboard):
    for step in ((2, 4), (3,), (4, 4), (5,)):
        aboard.go(*step)
    assert aboard.player.get(aboard.site.get_absolute_url()).text.count('class="passage') == 4
    export = aboard.player.get(reverse("campaign_export", args=[table.campaign.uid])).getvalue()
    assert [door["number"] for door in json.loads(export)["doors"]] == [1, 2, 3, 4]


def test_a_players_export_has_only_what_they_saw_and_can_be_imported(table, aboard):
    sites.set_picture(table.referee, aboard.site, fit(picture()).jpeg, (4, 3))
    export = aboard.player.get(reverse("campaign_export", args=[table.campaign.uid])).getvalue()
    assert json.loads(export)["site_pictures"] == []
    upload, _ = import_file(aboard.player, export)
    copy = upload.campaign.sites.get()
    assert copy.doors.count() == 0
    assert list(copy.rooms.values_list("name", flat=True)) == ["Airlock"]


def test_an_uploaded_map_is_only_the_referees(table, aboard):
    table.client.post(reverse("site_map", args=[aboard.site.uid]), {"picture": picture((800, 400))})
    address = reverse("site_picture", args=[aboard.site.uid])
    assert fit(io.BytesIO(table.client.get(address).content)).width == 800
    assert address in table.client.get(aboard.tonight).text
    assert address not in aboard.player.get(aboard.tonight).text
    assert aboard.player.get(address).status_code == 404


def test_a_site_that_nobody_has_entered_does_not_exist_for_players(table, aboard):
    before = fresh(table.campaign).counters
    other = sites.add_site(table.referee, table.campaign, small_site())
    sites.edit_site(table.referee, other, {"name": SECRET})
    site_rooms.edit_room(table.referee, aboard.room(3), {"name": "Larder", "x": 700})
    moved = {name for name, at in fresh(table.campaign).counters.items() if before.get(name) != at}
    assert moved == {"referee.page", "referee.explore"}
    assert aboard.player.get(other.get_absolute_url()).status_code == 404
    assert SECRET not in aboard.player.get(f"{aboard.tonight}?stage=explore&site={other.uid}").text


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_change_to_a_seen_room_reaches_players_maps(table, aboard, is_undone):
    def counters():
        return [fresh(table.campaign).counters.get(name) for name in ("explore", "screen")]

    before = counters()
    site_rooms.edit_room(table.referee, aboard.room(1), {"name": "Porch"})
    if is_undone:
        before = counters()
        undo.undo(table.referee, table.campaign.changes.last())
    assert counters() != before


def test_undoing_a_secret_edit_stirs_no_players_page(table, aboard):
    site_rooms.edit_room(table.referee, aboard.room(1), {"note": "Damp"})
    before = fresh(table.campaign).counters
    undo.undo(table.referee, table.campaign.changes.last())
    moved = {name for name, at in fresh(table.campaign).counters.items() if before.get(name) != at}
    assert moved
    assert all(name.startswith("referee.") for name in moved)


def test_a_party_in_a_room_that_is_unseen_again_is_nowhere(table, aboard):
    other = sites.add_site(table.referee, table.campaign, replace(small_site(), name=SECRET))
    site_rooms.edit_room(table.referee, other.rooms.first(), {"seen": True})
    tick = table.campaign.changes.last()
    exploring.enter(table.referee, other.rooms.first(), aboard.session)
    undo.undo(table.referee, tick)
    assert SECRET not in aboard.player.get(f"{aboard.tonight}?stage=explore").text
