from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions import adjustments, characters, hit_points
from campaigns.models import Character
from rules.engine.build import problems

from ..factories import MAGE, WARRIOR, PersonFactory
from ..helpers import AWKWARD_NAME, client_for, form_data, fresh, text_of

pytestmark = pytest.mark.django_db


def step(client, url="/build/", **changes):
    """Load the builder, change some inputs and send it, as with JavaScript off."""
    return client.post(url, form_data(client.get(url), "level") | changes, follow=True)


def test_every_choice_reaches_the_character(client):
    step(client, archetype="mentalist", character_class="mind-mage", level=3)
    picks = {"powers-a": ["allure", "screen", "telekinesis"], "powers-b": "levitate"}
    picks |= {"weapons-weapon": "laser-sword", "shield": "sonic-shield", "specialization": "space"}
    words = {
        "name": AWKWARD_NAME,
        "species": "Talosi",
        "detects": "lies",
        "ability_name": "Third Eye",
    }
    page = step(client, **picks, **words, acuity="clever", save="")
    build = Character.objects.get().build
    assert build.powers == ("allure", "screen", "telekinesis", "levitate")
    assert (build.name, build.descriptors) == (AWKWARD_NAME, ("clever",))
    assert "Talosi (Mentalist) · Mind Mage 3" in text_of(page)
    assert "Third Eye (Detect lies)" in text_of(page)
    assert b"<b>" not in page.content
    assert form_data(client.get("/build/"), "level")["name"] == [""]


def test_the_draft_survives_a_reload(client):
    step(client, archetype="merchant", name="Pim")
    shown = form_data(client.get("/build/"), "level")
    assert (shown["archetype"], shown["name"]) == (["merchant"], ["Pim"])


def test_an_earlier_choice_says_what_it_dropped_and_offers_the_fix(client):
    step(client, archetype="human", character_class="crusader", specialization="medicine")
    page = step(client, archetype="militant")
    assert "Dropped Crusader: only Humans can be Crusaders." in text_of(page)
    assert form_data(page, "level")["specialization"] == ["medicine"]
    shown = form_data(step(client, switch="human:crusader"), "level")
    assert (shown["archetype"], shown["character_class"]) == (["human"], ["crusader"])


def test_rolling_the_rest_keeps_what_was_chosen(client):
    step(client, character_class="crusader", level=3, name="Anselm", roll="rest")
    step(client, save="")
    build = Character.objects.get().build
    assert (build.name, build.archetype, len(build.abilities)) == ("Anselm", "human", 2)


def test_rolling_one_choice_fills_only_that(client):
    shown = form_data(step(client, roll="specialization"), "level")
    assert "specialization" in shown
    assert "archetype" not in shown


@pytest.mark.parametrize(
    ("tampering", "message"),
    [
        ({"armor": "laser-armor"}, "Dropped Mirror mail"),
        ({"powers-b": "panic"}, "Dropped Panic"),
        ({"shield": "junk"}, "Still to choose: shield"),
        ({"level": "9"}, "Not saved yet"),
        ({"seen": "[" * 5000}, "This form is damaged"),
        ({"seen": '{"a": NaN}'}, "This form is damaged"),
        ({"name": "x" * 101}, "At most 100 characters fit here. This has 101."),
    ],
)
def test_the_server_checks_everything(client, tampering, message):
    step(client, character_class="mind-mage", roll="rest")
    page = step(client, **tampering, save="")
    assert message in text_of(page)
    assert not Character.objects.exists()
    if "name" in tampering:
        assert form_data(page, "level")["name"] == [tampering["name"]]


def test_saving_twice_makes_one_character_and_leaves_no_draft(client):
    sent = form_data(step(client, roll="all"), "level")
    first, second = (client.post("/build/", sent | {"save": ""}) for _ in range(2))
    client.post("/build/", sent)
    assert first.url == second.url == Character.objects.get().get_absolute_url()
    assert form_data(client.get("/build/"), "level")["name"] == [""]


def test_a_random_character_is_legal_and_named(client):
    for _ in range(2):
        client.post(reverse("roll_character"), {"key": "one click, sent twice"})
    assert problems(Character.objects.get().build) == []


@pytest.mark.parametrize("how", ["signup", "login"])
def test_a_guests_characters_become_the_accounts(client, how):
    sheet = client.post(reverse("roll_character")).url
    details = {"username": "mara", "login": "mara"}
    details |= dict.fromkeys(["password", "password1"], "open the pod bay")
    if how == "login":
        PersonFactory(user__username="mara")
    signed_in = client.post(f"/accounts/{how}/", details)
    if how == "login":
        client.post(signed_in.url, {"mine": ""})
    elsewhere = Client()
    elsewhere.post("/accounts/login/", details)
    assert elsewhere.get(sheet).status_code == 200
    client.post("/accounts/logout/")
    assert client.get(sheet).status_code == 404


def test_an_edit_keeps_what_changed_in_another_tab(table):
    rook = table.add("Mara", "Rook")
    url = reverse("character_edit", args=[rook.uid])
    tab = form_data(table.client.get(url), "level")
    adjustments.adjust(table.referee, rook, {"level": 2}, "")
    hit_points.change_hit_points(table.referee, rook, -3)
    table.client.post(url, tab | {"species": "Belter", "save": ""})
    assert (fresh(rook).species, fresh(rook).level, fresh(rook).hp) == ("Belter", 2, 11)


def test_a_real_conflict_shows_both_values():
    person = PersonFactory()
    rook, client = characters.create_character(person, WARRIOR), client_for(person)
    url = reverse("character_edit", args=[rook.uid])
    tab = form_data(client.get(url), "level")
    characters.edit_character(person, rook, replace(WARRIOR, name="Theirs"))
    page = client.post(url, tab | {"name": "Mine", "save": ""})
    assert "someone else made this “Theirs”" in text_of(page)
    assert fresh(rook).name == "Theirs"
    client.post(url, form_data(page, "level") | {"save": ""})
    assert fresh(rook).name == "Mine"


def test_picks_dropped_by_a_saved_level_are_offered_again():
    person = PersonFactory()
    mage, client = characters.create_character(person, MAGE), client_for(person)
    url = reverse("character_edit", args=[mage.uid])
    step(client, url, level=2)
    step(client, url, save="")
    assert fresh(mage).powers == ["screen", "mental-blast"]
    assert "Brought back Allure and Panic" in text_of(step(client, url, level=3))


def test_a_player_cannot_change_a_level_once_the_character_has_played(table):
    rook = table.add("Mara", "Rook")
    table.play(rook)
    url = reverse("character_edit", args=[rook.uid])
    page = step(client_for(table.holder("Mara")), url, level=3, save="")
    assert "Only the referee can make Rook level 3" in text_of(page)
    assert fresh(rook).level == 1


def test_a_name_only_character_can_be_renamed_or_built_and_keeps_its_history(table):
    zed = characters.add_name_only(table.referee, table.seat("Mara"), "Zde")
    table.play(zed)
    url = reverse("character_edit", args=[zed.uid])
    step(table.client, url, name="Zed", save="")
    assert (fresh(zed).name, fresh(zed).character_class) == ("Zed", "")
    step(table.client, url, roll="rest")
    step(table.client, url, save="")
    assert (fresh(zed).name, fresh(zed).adventures, problems(fresh(zed).build)) == ("Zed", 1, [])


def test_an_abandoned_edit_is_announced_before_a_later_one_is_saved(table):
    rook = table.add("Mara", "Rook")
    url = reverse("character_edit", args=[rook.uid])
    assert "Changes from earlier" not in text_of(table.client.get(url))
    step(table.client, url, specialization="medicine")
    later = text_of(table.client.get(url))
    assert "Changes from earlier are waiting" in later
    assert "Specialization: Space → Medicine." in later
    step(table.client, url, reset="")
    step(table.client, url, name="Rook II", save="")
    assert (fresh(rook).name, fresh(rook).specialization) == ("Rook II", "space")


def test_starting_over_asks_first(client):
    step(client, archetype="merchant", name="Pim")
    question = step(client, ask="reset")
    assert "Your draft of Pim goes" in text_of(question)
    assert form_data(client.get("/build/"), "level")["name"] == ["Pim"]
    emptied = client.post("/build/", form_data(question, "reset"), follow=True)
    assert form_data(emptied, "level")["name"] == [""]


@pytest.mark.parametrize(
    ("changes", "carried"),
    [
        ({}, {"Sonic sword": 1}),
        ({"name": "Grandfather"}, {"Grandfather": 1, "Sonic sword": 1}),
        ({"quantity": 2}, {"Sword": 1, "Sonic sword": 1}),
    ],
)
def test_the_preview_and_the_save_agree_about_a_starting_weapon(table, changes, carried):
    rook = table.add("Mara", "Rook")
    rook.items.filter(slug="sword").update(**changes)
    url = reverse("character_edit", args=[rook.uid])
    previewed = step(table.client, url, **{"weapons-melee": "sonic-sword"}).context["sheet"].kit
    step(table.client, url, save="")
    for kit in (previewed, fresh(rook).kit):
        assert {gear.name: gear.quantity for gear in kit.gear if gear.kind == "melee"} == carried
