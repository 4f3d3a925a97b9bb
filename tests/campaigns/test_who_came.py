"""The session form's list, as it works with no script, and the page that starts a session."""

import datetime
import re

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import adjustments, members, plans
from campaigns.actions.undo import undo
from campaigns.models import Change, Character, Player, Session
from campaigns.queries.sessions import seat_key

from ..helpers import AWKWARD_NAME, OpenForm, Table, form_data, fresh


@pytest.fixture
def table(db):
    return Table(kind="open")


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


@pytest.fixture
def quill(table, rook):
    """Return the character of Theo, who played in session 1 and missed session 2."""
    quill = table.add("Theo", "Quill")
    table.play(rook, quill, outcome="failure")
    table.play(rook, outcome="failure")
    return quill


def listed(form):
    """Return the names on the rows that the page shows."""
    rows = re.findall(r'<fieldset class="seat"([^>]*)>\s*<legend[^>]*>([^<]*)', form.page.text)
    return [name for attributes, name in rows if "hidden" not in attributes]


def line_of(form, player):
    [row] = [row for row in form.page.context["form"].seats if row.player.name == player]
    return row.picked.line


def party(number):
    rows = Session.objects.get(number=number, state__in=Session.NUMBERED).attendance
    return dict(rows.values_list("player__name", "character__name"))


def play_page(table, query=""):
    address = reverse("session_play", args=[table.campaign.uid])
    form = OpenForm(table, address + query)
    form.url, form.data = address, form_data(form.page, "displaced")
    return form


def test_only_those_who_came_are_listed_and_the_rest_are_a_tap_away(table, rook, quill):
    form = OpenForm(table)
    assert listed(form) == ["Mara"]
    assert "Who came: 1 of 2" in form.text
    assert "Played lately + Theo" in form.text
    form.send(add=seat_key(quill.player), notes="Keep this")
    form.send(remove=seat_key(rook.player))
    assert (listed(form), form.data["notes"]) == (["Theo"], ["Keep this"])
    assert Session.objects.count() == 2
    form.send(outcome="failure")
    assert party(3) == {"Theo": "Quill"}


def test_a_long_sign_up_sheet_is_not_taken_for_a_party(db):
    table = Table()
    cast = [table.add(f"Player {number}", f"Hero {number}") for number in range(9)]
    assert listed(OpenForm(table)) == []
    table.play(*cast[:2], outcome="failure")
    assert listed(OpenForm(table)) == ["Player 0", "Player 1"]


def test_each_row_tells_what_matters_tonight(table, rook):
    quill, zed = table.add("Theo", "Quill"), table.add("Zoë", "Zed")
    table.house_rules(rest_counts="every-session")
    first = table.play(rook, quill)
    table.roll(first, rook, 20, 1)
    table.roll(first, quill, 2)
    table.play(quill, outcome="failure")
    form = OpenForm(table)
    for character in (rook, zed):
        form.send(add=seat_key(character.player))
    lines = [line_of(form, name) for name in ("Mara", "Theo", "Zoë")]
    assert lines == ["back from rest", "streak 2 · 25% risk", "first game"]


def test_a_player_is_added_with_a_character_who_can_play(table, rook, quill):
    adjustments.adjust(table.referee, quill, {"rest": 2}, "Flu")
    form = OpenForm(table)
    form.send(who="  theo ")
    assert form.data[seat_key(quill.player)] == ["new"]
    spare, form = table.add("Theo", "Spare"), OpenForm(table)
    form.send(who="THEO")
    assert form.data[seat_key(quill.player)] == [spare.uid]


@pytest.mark.parametrize("typed", ["Thea", "Theo B", "Quill"])
def test_a_name_like_a_players_is_asked_about(table, quill, typed):
    form = OpenForm(table)
    form.send(who=typed)
    assert f"No player is called {typed}. Who do you mean? Theo Quill" in form.text
    assert (listed(form), "walk-in-1" in form.data) == (["Mara"], False)
    form.send(add_new="")
    assert form.data["walk-in-1"] == [typed]


@pytest.mark.parametrize(
    ("typed", "added"),
    [("Wre", "Wren"), ("zoe", "Zoë"), ("Jose", "José"), ("ann", "Ann"), ("soren", "Søren")],
)
def test_an_exact_name_or_the_only_one_begun_is_added(table, quill, typed, added):
    for name in ("Wren", "Zoë", "José", "Josefa", "Ann", "Anna", "Søren"):
        table.seat(name)
    form = OpenForm(table)
    form.send(who=typed)
    assert sorted(listed(form)) == sorted(["Mara", added])
    assert f"{added} is on the list. No, I mean a new player called {typed}" in form.text


def test_the_start_of_two_names_is_asked_about(table, quill):
    other = table.add("Thea", "Nine")
    form = OpenForm(table)
    form.send(who="The")
    assert "More than one player fits The. Who do you mean?" in form.text
    form.send(add=seat_key(other.player))
    assert (listed(form), form.data.get("who", [""])) == (["Mara", "Thea"], [""])


@pytest.mark.parametrize(
    ("typed", "news"),
    [("The", "The is new"), ("Theo", "add an initial to this one"), ("Mar", "Mar is new")],
)
def test_a_new_player_can_take_the_place_of_the_one_who_was_added(table, quill, typed, news):
    form = OpenForm(table)
    form.send(who=typed)
    form.send(new_instead=re.search(r'name="new_instead"\s+value="(.*?)"', form.page.text)[1])
    assert (listed(form), form.data["walk-in-1"]) == (["Mara"], [typed])
    assert news in form.text


def test_a_regular_gets_a_rolled_character_as_a_walk_in_does(table, rook):
    table.roll(table.play(rook), rook, 20, 2)
    form = OpenForm(table)
    form.send(who="Mara")
    for _ in range(2):
        form.send(outcome="failure")
    rolled = rook.player.characters.exclude(pk=rook.pk).get()
    assert (party(2), bool(rolled.character_class)) == ({"Mara": rolled.name}, True)
    undo(table.referee, Change.objects.latest("id"))
    assert Character.objects.get() == rook


def test_no_character_is_rolled_for_a_night_that_is_previewed(table, rook):
    table.play(rook, outcome="failure", date=datetime.date(2024, 3, 8))
    form = OpenForm(table)
    form.send({seat_key(rook.player): "new"}, date="2024-03-01", outcome="failure")
    assert "Type the name of the character that Mara played." in form.text


def test_the_row_and_the_chip_guess_the_same_character(table, rook):
    pike, spare = table.add("Mara", "Pike"), table.add("Mara", "Spare")
    adjustments.adjust(table.referee, rook, {"adventures": 1}, "Earlier play")
    for character in (rook, pike, spare):
        table.play(character, outcome="failure")
    adjustments.adjust(table.referee, spare, {"rest": 2}, "Flu")

    def guesses():
        form, seat = OpenForm(table), seat_key(rook.player)
        prefilled = form.data[seat]
        form.send(remove=seat)
        form.send(add=seat)
        return prefilled + form.data[seat]

    assert guesses() == [pike.uid, pike.uid]
    plan = plans.plan_session(table.referee, table.campaign, {"starts": timezone.now()})
    plans.answer(table.referee, plan, rook.player, "yes", rook)
    assert guesses() == [rook.uid, rook.uid]


def test_a_spectator_is_not_made_a_second_time(table, rook):
    members.set_role(table.referee, table.seat("Zoë"), "spectator")
    form = OpenForm(table)
    form.send(who="Zoë", add_new="")
    assert "Zoë is a spectator" in form.text
    assert "walk-in-1" not in form.data


def test_a_name_left_in_the_box_is_added_before_anything_is_saved(table, quill):
    form = OpenForm(table)
    form.send(who="Theo", outcome="success")
    assert "Theo is on the list. Nothing is saved yet" in form.text
    assert Session.objects.count() == 2


def test_a_walk_in_gets_a_seat_with_the_session_and_is_undone_with_it(table, rook):
    form = OpenForm(table)
    for name in (AWKWARD_NAME, "Kit", "Slip"):
        form.send(who=name)
    form.send(remove="walk-in-3")
    assert Player.objects.count() == 2
    for _ in range(2):
        form.send({"walk-in-2-name": "Wren"}, outcome="success")
    rolled = Character.objects.get(player__name=AWKWARD_NAME)
    assert rolled.character_class
    assert party(1) == {"Mara": "Rook", AWKWARD_NAME: rolled.name, "Kit": "Wren"}
    assert Player.objects.count() == 4
    undo(table.referee, Change.objects.latest("id"))
    assert (Player.objects.count(), Character.objects.get()) == (2, rook)


def test_a_walk_in_who_has_joined_meanwhile_is_not_doubled(table, rook):
    form = OpenForm(table)
    form.send(who="Kit")
    table.add("Kit", "Wren")
    form.send(outcome="success")
    assert "There is already a player called Kit" in form.text
    assert not Session.objects.exists()


def test_a_refused_session_leaves_no_walk_in_behind(table, rook):
    adjustments.adjust(table.referee, rook, {"rest": 2}, "Flu")
    form = OpenForm(table)
    form.send(who="Kit")
    form.send({seat_key(rook.player): rook.uid}, outcome="success")
    assert "Rook is sitting out" in form.text
    assert (form.data["walk-in-1"], Player.objects.count()) == (["Kit"], 2)


def test_a_walk_in_can_be_corrected_into_an_old_session(table, rook):
    session = table.play(rook)
    form = OpenForm(table, reverse("session_correct", args=[session.uid]))
    form.send(who="Kit")
    form.send()
    assert "Type the name of the character that they played." in form.text
    form.send({"walk-in-1-name": "Wren"})
    assert Player.objects.count() == 2
    form.agree()
    assert party(1) == {"Mara": "Rook", "Kit": "Wren"}


def test_a_ticked_level_is_not_taken_by_someone_who_is_then_taken_off(table, rook, quill):
    for character in (rook, quill):
        adjustments.adjust(table.referee, character, {"adventures": 2}, "Earlier play")
    form = OpenForm(table)
    form.send(add=seat_key(quill.player), level_ups=[f"{rook.uid}:2", f"{quill.uid}:2"])
    form.send(remove=seat_key(rook.player))
    form.send(outcome="failure")
    assert (fresh(rook).level, fresh(quill).level) == (1, 2)


def test_choosing_an_adventure_selects_its_party_and_keeps_those_added_by_hand(table, rook):
    pike, quill, zed = (table.add(*n) for n in (("Mara", "Pike"), ("Theo", "Quill"), ("Zoë", "Z")))
    hull = table.play(pike, outcome="continues", title="Hull")
    table.play(rook, outcome="failure")
    table.play(quill, outcome="continues", title="Crater")
    form = OpenForm(table)
    form.send(add=seat_key(zed.player))
    form.send(adventure=hull.adventure.uid, select_party="")
    form.send(outcome="success")
    assert party(4) == {"Mara": "Pike", "Zoë": "Z"}


def test_changing_your_mind_about_the_adventure_brings_the_list_back(table, rook):
    quill, zed = table.add("Theo", "Quill"), table.add("Zoë", "Zed")
    hull = table.play(quill, outcome="continues", title="Hull")
    table.play(rook, outcome="failure")
    form = OpenForm(table)
    form.send(adventure=hull.adventure.uid, select_party="")
    assert listed(form) == ["Theo"]
    form.send(add=seat_key(zed.player))
    form.send(adventure="", select_party="")
    assert listed(form) == ["Mara", "Zoë"]
    assert "The list is back as it was." in form.text


def test_playing_starts_the_session_and_leads_to_tonight(table, rook, quill):
    form, tonight = play_page(table), reverse("tonight", args=[table.campaign.uid])
    assert (listed(form), Session.objects.count()) == (["Mara"], 2)
    form.send(who="Theo")
    for _ in range(2):
        assert form.client.post(form.url, form.data).url == tonight
    assert (Session.objects.get(number=3).is_live, len(party(3))) == (True, 2)
    assert form.client.get(form.url).url == tonight


def test_playing_on_a_second_phone_says_that_it_has_begun(table, rook):
    first, second = play_page(table), play_page(table)
    first.client.post(first.url, first.data)
    second.send(notes="Mine")
    assert "Session 1 was started while this page was open" in second.text
    assert (second.data["notes"], Session.objects.count()) == (["Mine"], 1)


@pytest.mark.parametrize(("query", "state"), [("", "live"), ("?plan=none", "planned")])
def test_playing_uses_tonights_plan_unless_told_not_to(table, rook, query, state):
    starts = timezone.now() + datetime.timedelta(hours=1)
    plan = plans.plan_session(table.referee, table.campaign, {"starts": starts})
    play_page(table, query).send()
    assert (fresh(plan).state, party(1)) == (state, {"Mara": "Rook"})
