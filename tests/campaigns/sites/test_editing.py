import io
from dataclasses import replace

import pytest
from django.urls import reverse
from pypdf import PdfReader

from campaigns.actions import site_rooms, sites, undo
from campaigns.models import Site
from campaigns.queries.sites import load
from rules.engine.refusal import Refusal
from rules.engine.sites import site as engine
from rules.engine.sites.doubts import doubts

from ...helpers import form_data, fresh, picture, text_of
from ...packs import compiled, install, pack
from ...rules.sites.test_promises import check_shapes, seeded
from ...sites import small_site


def plan_of(site):
    return load(fresh(site)).chart.plan


def send(client, route, row, field, **changes):
    address = reverse(route, args=[row.uid])
    return client.post(address, form_data(client.get(address), field) | changes)


def test_a_site_is_stored_whole(table):
    assert plan_of(sites.add_site(table.referee, table.campaign, small_site())) == small_site()


def test_one_tap_rolls_a_colossus_fitted_to_the_party(table):
    for name in "ABCDEF":
        table.add(name, name)
    response = table.client.post(reverse("site_roll", args=[table.campaign.uid]))
    site = Site.objects.get()
    assert response["Location"] == site.get_absolute_url()
    assert 10 <= site.rooms.count() <= 14
    assert text_of(table.client.get(response["Location"])).count("A fresh party wins") >= 3


def test_a_party_that_nothing_fits_is_told_so(table):
    table.house_rules(base_defense=20)
    table.add("Mara", "Rook")
    address = reverse("site_roll", args=[table.campaign.uid])
    page = table.client.post(address, {"danger": "easy", "size": "small"}, follow=True)
    assert "No group of monsters makes a fight that is easy for this party" in text_of(page)


def test_saving_a_form_as_it_stands_changes_nothing(table, aboard):
    before = load(fresh(aboard.site)).chart
    for route, row, field in (
        ("site_edit", aboard.site, "guarded"),
        ("site_room", aboard.room(1), "hazard"),
        ("site_room", aboard.room(2), "hazard"),
        ("site_door", aboard.door(2), "key_name"),
    ):
        assert send(table.client, route, row, field).status_code == 302
    assert load(fresh(aboard.site)).chart == before


def test_monsters_and_salvage_are_typed_in_words(table, aboard):
    table.own_monster("Salt and Pepper")
    typed = {
        "monsters": "3 crater men and a Demon\n2 Salt and Pepper",
        "salvage": "holy water x2\nIdol: It hums: loudly.",
    }
    send(table.client, "site_room", aboard.room(3), "hazard", **typed)
    room = plan_of(aboard.site).by_number[3]
    assert [(g.slug, g.count) for g in room.monsters] == [("crater-man", 3), ("demon", 1), ("", 2)]
    assert room.odds < 5
    assert [(t.quantity, t.note) for t in room.salvage] == [(2, ""), (1, "It hums: loudly.")]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"monsters": "2 Mooniacs and 3 Grues"}, "“3 Grues” isn't a number and a monster"),
        ({"monsters": "1d6 Mooniacs"}, "“1d6 Mooniacs” isn't a number and a monster"),
        ({"monsters": "150 Mooniacs"}, "at most 100 monsters"),
        ({"salvage": "Rope x0"}, "Line 1: a quantity runs from 1"),
        ({"width": "3"}, "from 30 to 2000"),
        ({"is_seen": ""}, "The party is in this room"),
    ],
)
def test_a_room_that_makes_no_sense_is_refused_and_nothing_typed_is_lost(
    table, aboard, typed, message
):
    page = send(table.client, "site_room", aboard.room(1), "hazard", wonder="Kept", **typed)
    assert message in text_of(page)
    assert ("Kept</textarea>" in page.text, aboard.room(1).wonder) == (True, "")


def test_an_open_form_does_not_undo_what_play_has_done_since(table, aboard):
    address = reverse("site_room", args=[aboard.room(2).uid])
    typed = form_data(table.client.get(address), "hazard") | {"name": "Scullery"}
    aboard.go(2, 4)
    table.client.post(address, typed)
    assert (aboard.room(2).name, aboard.room(2).seen) == ("Scullery", True)


def test_a_removed_room_takes_its_doors_and_undo_brings_all_back(table, aboard):
    with pytest.raises(Refusal, match="The party is in room 1"):
        site_rooms.remove_room(table.referee, aboard.room(1))
    site_rooms.save_door(
        table.referee, aboard.site, {"key_room_id": aboard.room(4).pk}, aboard.door(2)
    )
    before = plan_of(aboard.site)
    site_rooms.remove_room(table.referee, aboard.room(4))
    plan = plan_of(aboard.site)
    assert ([d.number for d in plan.doors], plan.heart, plan.doors[1].key_room) == (
        [1, 2, 5],
        0,
        None,
    )
    table.client.post(
        reverse("site_undo", args=[aboard.site.uid]), {"change": table.campaign.changes.last().uid}
    )
    assert plan_of(aboard.site) == before


def test_rooms_added_to_an_empty_site_keep_out_of_each_others_way(table):
    site = sites.start_empty(table.referee, table.campaign, "Hulk")
    for number in range(12):
        site_rooms.add_room(
            table.referee, site, f"Hold {number}", joined_to=number // 2 + 1 if number else None
        )
    rolled = site_rooms.add_room(table.referee, site, joined_to=12, dice=seeded(1))
    assert rolled.name
    assert rolled.text
    plan = plan_of(site)
    check_shapes(replace(plan, hull=(((-5000, -5000), (5000, -5000), (0, 5000)),)))
    assert list(doubts(plan)) == []


def test_the_limits_are_named(table, aboard, monkeypatch):
    monkeypatch.setattr(engine, "MAX_ROOMS", 5)
    monkeypatch.setattr(sites, "MAX_SITES", 1)
    with pytest.raises(Refusal, match="at most 5 rooms"):
        site_rooms.add_room(table.referee, aboard.site, "Closet")
    with pytest.raises(Refusal, match="at most 1 sites"):
        sites.start_empty(table.referee, table.campaign, "Hulk")


@pytest.mark.parametrize(
    ("end", "message"), [(1, "two different rooms"), (2, "between them already")]
)
def test_a_door_joins_two_rooms_once(table, aboard, end, message):
    page = send(table.client, "site_door_new", aboard.site, "key_name", start=1, end=end)
    assert message in text_of(page)


def test_an_uploaded_map_makes_pins_of_the_rooms_until_that_is_undone(table, aboard):
    address = reverse("site_map", args=[aboard.site.uid])
    refused = table.client.post(address, {"picture": io.BytesIO(b"not a picture")})
    assert "damaged" in text_of(refused)
    table.client.post(address, {"picture": picture((800, 400))})
    pin = site_rooms.add_room(table.referee, aboard.site, "Well", centre=(300, 200))
    assert (pin.x + pin.width / 2, pin.y + pin.height / 2) == (300, 200)
    assert all(0 < r.x < 1000 and 0 < r.y < 500 for r in plan_of(aboard.site).rooms)
    for change in list(table.campaign.changes.order_by("-id")[:2]):
        undo.undo(table.referee, change)
    assert plan_of(aboard.site) == small_site()


def test_the_printed_adventure_has_users_words_as_text_and_a_bare_map_for_players(table, aboard):
    site_rooms.edit_room(table.referee, aboard.room(1), {"name": "<b>&#set", "note": "#panic()"})
    content = table.client.get(reverse("site_pdf", args=[aboard.site.uid])).content
    adventure, handout = (page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    for words in ("1 <b>&#set", "#panic()", "2 Mooniacs", "Brass tooth", "Sand Rat Def +2"):
        assert words in " ".join(adventure.split())
    assert "The players' map" in handout.replace("’", "'")
    assert "Galley" not in handout


def test_a_pack_adds_to_the_tables(table):
    rooms = [{"name": f"Den {n}", "texts": ["Moss."], "is_entrance": True} for n in range(200)]
    install(table, pack(colossi={"rooms": rooms}))
    site = sites.roll_site(table.referee, table.campaign, "small", dice=seeded(0))
    assert site.rooms.get(number=1).name.startswith("Den ")


@pytest.mark.parametrize(
    ("colossi", "message"),
    [
        ({"room": []}, "colossi.room: isn't a field that it can have"),
        ({"rooms": [{"name": "Den"}]}, "colossi.rooms.1.texts: is needed"),
        (
            {
                "hazards": [
                    {"name": "Ice", "sign": "Cold.", "effect": "Slip.", "expertise": "spaec"}
                ]
            },
            "did you mean “space”",
        ),
    ],
)
def test_a_packs_mistake_in_the_tables_is_named(colossi, message):
    with pytest.raises(Refusal, match=message):
        compiled(pack(colossi=colossi))
