"""The sheet's tabs, and what it offers to whom."""

import datetime
import re
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import adjustments, characters, effects, inventory, profile, undo
from campaigns.models import Character, Roll
from rules.engine import book

from ..factories import CRUSADER, MAGE, WARRIOR, PersonFactory
from ..helpers import Table, client_for, form_data, fresh, text_of

GUIDE = "New to Star Lite?"


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def open_tab(page):
    return re.search(r'data-open-tab="(\w+)"', page.text)[1]


def offered_effects(client, character):
    page = client.get(character.get_absolute_url())
    return set(re.findall(r'id="effect-([\w-]+)"', page.text))


def stable_on(client, character):
    return [mate.name for mate in client.get(character.get_absolute_url()).context["stable"]]


@pytest.mark.parametrize(
    ("query", "tab"), [("", "play"), ("?tab=numbers", "numbers"), ("?tab=<b>", "play")]
)
def test_the_address_names_the_open_tab(table, rook, query, tab):
    profile.set_link(table.referee, rook, on=True)
    shared = reverse("shared_sheet", args=[fresh(rook).share_token])
    assert open_tab(table.client.get(rook.get_absolute_url() + query)) == tab
    assert open_tab(Client().get(shared + query)) == tab


def test_a_name_only_character_opens_at_its_story(table):
    pim = characters.add_name_only(table.referee, table.seat("Bruno"), "Pim")
    page = table.client.get(pim.get_absolute_url(), {"tab": "play"})
    assert open_tab(page) == "story"
    assert 'id="tab-play"' not in page.text


def test_every_change_of_gear_ends_on_gear_even_if_refused(table, rook):
    sword, client = rook.items.get(slug="sword"), table.client
    for route, thing, sent in (
        ("character_credits", rook, {"amount": 5, "direction": 1}),
        ("character_credits", rook, {"amount": 500, "direction": -1}),
        ("character_items", rook, {"name": "Flare", "quantity": 1}),
        ("character_items", rook, {"name": "", "quantity": 1}),
        ("item_equip", sword, {"off": ""}),
        ("item_quantity", sword, {"change": 1}),
        ("item_remove", sword, {}),
    ):
        assert open_tab(client.post(reverse(route, args=[thing.uid]), sent, follow=True)) == "gear"


@pytest.mark.parametrize("amount", ["1", "lots"])
def test_hit_points_change_without_leaving_the_tab(table, rook, amount):
    page = table.client.post(
        reverse("character_hp", args=[rook.uid]),
        {"amount": amount, "direction": -1},
        headers={"Referer": f"http://testserver{rook.get_absolute_url()}?tab=story"},
        follow=True,
    )
    assert open_tab(page) == "story"


def test_each_roll_has_its_picture_its_chance_and_its_bonus(table, rook):
    inventory.add_item(table.referee, rook, {"name": "Pike", "kind": "melee", "damage": "1d8"})
    inventory.equip(table.referee, rook.items.get(name="Pike"), on=True)
    page = table.client.get(rook.get_absolute_url())
    attacks = page.context["sheet"].actions["Attacks"]
    assert [(a.name, a.icon, a.odds) for a in attacks] == [
        ("Sword", book.WEAPONS["sword"].icon, "40%"),
        ("Laser rifle", book.WEAPONS["laser-rifle"].icon, "45%"),
        ("Pike", book.WEAPONS["sword"].icon, "40%"),
    ]
    assert "Roll +8 for Laser rifle" in text_of(page)


def test_only_effects_that_a_character_could_have_are_offered(table, rook):
    client = table.client
    mage = table.add("Zoë", "Ilsa", MAGE)
    militant = table.add("Ann", "Tusk", replace(WARRIOR, archetype="militant", bonus=""))
    Table().add("Theo", "A stranger", CRUSADER)
    assert offered_effects(client, rook) == {"stink-gas"}
    assert offered_effects(client, mage) == {"screen", "stink-gas"}
    assert offered_effects(client, militant) == {"battle-rage", "battle-rage-critical", "stink-gas"}

    anselm = table.add("Theo", "Anselm", CRUSADER)
    assert offered_effects(client, rook) == {"spiritual-protection", "stink-gas"}
    adjustments.set_fate(table.referee, anselm, "dead")
    assert offered_effects(client, rook) == {"stink-gas"}


def test_an_effect_that_is_not_offered_is_still_accepted_and_can_be_switched_off(table, rook):
    client = table.client
    client.post(reverse("character_effect", args=[rook.uid]), {"on": "chameleon"})
    assert "chameleon" in offered_effects(client, rook)
    effects.set_effect(table.referee, rook, "chameleon", on=False)
    assert "chameleon" not in offered_effects(client, rook)


def test_the_name_switches_within_a_seat_or_within_ones_own_characters(table, rook):
    mara = table.holder("Mara")
    adjustments.set_fate(table.referee, table.add("Mara", "Fallen"), "dead")
    characters.set_deleted(table.referee, table.add("Mara", "Mistake"), deleted=True)
    table.add("Mara", "Wren")
    table.add("Theo", "Quill")
    first, _ = (characters.create_character(mara, replace(WARRIOR, name=n)) for n in "AB")
    characters.create_character(PersonFactory(), WARRIOR)
    assert stable_on(client_for(mara), rook) == ["Wren", "Fallen"]
    assert stable_on(client_for(mara), first) == ["B"]


def test_only_a_newcomers_first_sheet_points_to_the_guide(db, client):
    first, second = (client.post(reverse("roll_character")).url for _ in range(2))
    client.post(f"{first}dice/", {"quick": "d6"})
    assert GUIDE in text_of(client.get(first))
    page = client.get(second)
    assert GUIDE not in text_of(page)
    assert f'href="{reverse("how_to_play")}"' in page.text  # in the menu
    Roll.objects.update(created=timezone.now() - datetime.timedelta(days=7))
    assert GUIDE not in text_of(client.get(first))


def test_a_result_says_when_it_was_rolled_and_leaves_when_it_is_stale(table, rook):
    client = table.client
    page = client.post(reverse("character_dice", args=[rook.uid]), {"quick": "d6"}, follow=True)
    assert f"Rolled at {Roll.objects.get().created:%H:%M}" in text_of(page)
    Roll.objects.update(created=timezone.now() - datetime.timedelta(hours=1))
    assert "Rolled at" not in text_of(client.get(rook.get_absolute_url()))


def test_a_chosen_emblem_is_on_the_sheet(table, rook):
    Character.objects.update(emblem="jellyfish")
    assert "icons/jellyfish" in table.client.get(rook.get_absolute_url()).text


def test_every_page_about_a_character_keeps_the_campaigns_tabs(table, rook):
    adjustments.adjust(table.referee, rook, {"adventures": 2}, "A veteran")
    sheet, client = rook.get_absolute_url(), table.client
    urls = [sheet + page for page in ("", "level/2/", "notes/", "portrait/", "items/new/")]
    urls += [f"{sheet}story/", f"{sheet}story/?changes", rook.items.first().get_absolute_url()]
    urls += [reverse(route, args=[table.campaign.uid]) for route in ("stash", "stash_item_new")]
    tonight = reverse("tonight", args=[table.campaign.uid])
    assert [url for url in urls if tonight not in client.get(url).text] == []


def test_a_stowed_weapon_is_named_on_play_and_equipped_from_there(table, rook):
    client, url = table.client, rook.get_absolute_url()
    assert "Stowed:" not in text_of(client.get(url))
    for name in ("Knife", "Rope", "Rifle", "Pistol"):
        client.post(reverse("character_items", args=[rook.uid]), {"name": name, "quantity": 1})
    assert "Stowed: Equip Knife Equip Rifle 1 more under Gear" in text_of(client.get(url))
    knife = rook.items.get(slug="knife")
    page = client.post(reverse("item_equip", args=[knife.uid]), {"tab": "play"}, follow=True)
    assert open_tab(page) == "play"
    assert "for Knife" in text_of(page)
    assert "Stowed: Equip Rifle Equip Pistol" in text_of(page)


def test_a_combat_specialty_and_the_effects_say_what_they_are(table):
    build = replace(WARRIOR, archetype="militant", bonus="", specialization="ranged-combat")
    text = text_of(table.client.get(table.add("Mara", "Rook", build).get_absolute_url()))
    assert re.search(r"Ranged Combat \d+% · know-how, not an attack", text)
    assert "Effects Tap to switch one on or off Battle Rage" in text


@pytest.mark.parametrize("unfinished", [{}, {"powers": []}, {"character_class": ""}])
def test_renaming_changes_the_name_alone_whatever_is_still_to_choose(table, unfinished):
    client, ilsa = table.client, table.add("Zoë", "Ilsa", MAGE)
    Character.objects.filter(pk=ilsa.pk).update(**unfinished)
    before = fresh(ilsa).build
    url = re.search(r'href="([^"]+)">Rename<', client.get(ilsa.get_absolute_url()).text)[1]
    assert "Type a name." in text_of(client.post(url, {"name": " "}))
    assert client.post(url, {"name": " Ilsa  Vane "}).url == ilsa.get_absolute_url()
    assert fresh(ilsa).build == replace(before, name="Ilsa Vane")


def test_renaming_is_guarded_and_can_be_undone(table, rook):
    client, url = table.client, reverse("character_edit", args=[rook.uid]) + "?rename"
    table.add("Theo", "Quill")
    assert client_for(table.holder("Theo")).post(url, {"name": "Mine"}).status_code == 404
    stale = form_data(client.get(url), "seen")
    client.post(url, {"name": "Wren"})
    assert "someone else made this “Wren”" in text_of(client.post(url, stale | {"name": "Crow"}))
    undo.undo(table.referee, table.campaign.changes.latest("id"))
    assert fresh(rook).name == "Rook"
