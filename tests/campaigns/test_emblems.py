import io
import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse
from pypdf import PdfReader

from campaigns.actions import characters, imports, members, undo
from campaigns.actions.emblems import set_emblem
from campaigns.exchange import character_file
from campaigns.models import Character
from campaigns.presenters.emblem import Emblem, emblem_of, for_paper
from rules.engine import book
from rules.engine.emblems import Wardrobe, by_name
from rules.engine.refusal import Refusal

from ..factories import CRUSADER, WARRIOR
from ..helpers import client_for, form_data, fresh, import_file, text_of

GOLD_ANCHOR = Emblem("anchor", "gold")


def worn(character):
    return emblem_of(fresh(character))


def suits(character):
    return book.EMBLEMS[worn(character).icon].suits


def page_of(character):
    return reverse("character_emblem", args=[character.uid])


def without_a_stored_emblem(character):
    Character.objects.filter(pk=character.pk).update(emblem="", colour="")
    return fresh(character)


def test_every_emblem_has_a_picture_that_paper_can_hold():
    for slug in book.EMBLEMS:
        assert '<path fill="#' in for_paper(Emblem(slug, "red"))


def test_an_alien_gets_an_aliens_emblem_and_a_human_its_classes():
    assert book.EMBLEMS[by_name("Ko", "warrior", "militant").icon].suits == ("militant",)
    assert book.EMBLEMS[by_name("Ko", "crusader", "human").icon].suits == ("crusader",)


@pytest.mark.parametrize("is_built", [True, False])
def test_a_party_of_seven_shares_no_icon_and_no_colour_even_with_one_name(table, is_built):
    seat = table.seat("Mara")
    party = [
        table.add("Mara", "Rook")
        if is_built
        else characters.add_name_only(table.referee, seat, "Rook")
        for _ in range(7)
    ]
    emblems = [worn(character) for character in party]
    assert len({e.icon for e in emblems}) == len({e.colour for e in emblems}) == 7


def test_in_a_crowd_no_two_wear_the_same_pair(table):
    assert len({worn(table.add("Mara", "Rook")) for _ in range(25)}) == 25


def all_worn(campaign):
    return [emblem_of(each) for each in Character.objects.filter(player__campaign=campaign)]


def add_names(table, count):
    seat = table.seat("Mara")
    return [characters.add_name_only(table.referee, seat, f"C{n}") for n in range(count)]


def test_name_only_characters_wear_plain_icons_and_no_pair_twice(table):
    crowd = add_names(table, 25)
    assert len(set(all_worn(table.campaign))) == 25
    assert {suits(character) for character in crowd} == {()}
    characters.edit_character(table.referee, crowd[0], CRUSADER)
    assert suits(crowd[0]) == ("crusader",)


def test_every_pair_is_handed_out_before_any_is_repeated():
    wardrobe, pairs = Wardrobe(), len(book.EMBLEMS) * len(book.COLOURS)
    assert len({wardrobe.hand_out("Rook", "") for _ in range(pairs)}) == pairs
    assert book.EMBLEMS[wardrobe.hand_out("Rook", "crusader").icon].suits == ("crusader",)


def test_a_spreadsheets_characters_avoid_each_other_and_those_already_there(table):
    add_names(table, 12)
    rows = "".join(f"P{n},New {n},{'Crusader' if n < 3 else ''}\n" for n in range(30))
    url = reverse("campaign_import", args=[table.campaign.uid])
    import_file(table.client, f"Player,Character,Class\n{rows}", url)
    assert len(set(all_worn(table.campaign))) == 42
    assert suits(Character.objects.get(name="New 0")) == ("crusader",)
    plain = Character.objects.get(name="New 9")
    characters.edit_character(table.referee, plain, WARRIOR)
    assert suits(plain) == ("warrior",)


def test_an_upgrade_tells_earlier_characters_apart(table):
    *crowd, chosen = add_names(table, 22)
    set_emblem(table.referee, chosen, GOLD_ANCHOR)
    for character in crowd:
        without_a_stored_emblem(character)
    migration = import_module("campaigns.migrations.0012_emblems_of_earlier_characters")
    migration.hand_out_emblems(apps, connection.schema_editor())
    assert len(set(all_worn(table.campaign))) == 22
    assert worn(chosen) == GOLD_ANCHOR


def test_saving_a_handed_out_icon_chooses_it_and_undoing_a_choice_takes_that_back(table):
    kept, undone = add_names(table, 2)
    handed_out = worn(kept)
    set_emblem(table.referee, kept, handed_out)
    set_emblem(table.referee, undone, Emblem("fist", "gold"))
    undo.undo(table.referee, table.campaign.changes.latest("id"))
    for character in (kept, undone):
        characters.edit_character(table.referee, character, CRUSADER)
    assert (worn(kept), suits(undone)) == (handed_out, ("crusader",))


def test_a_name_only_characters_choice_lasts_through_a_copy_and_a_file(table):
    plain, chosen = add_names(table, 2)
    set_emblem(table.referee, chosen, GOLD_ANCHOR)
    [read] = character_file.from_data(character_file.write(fresh(chosen))).characters
    imported = imports.import_character(table.referee, read.to_store())
    plain, chosen = (characters.copy_character(table.referee, each) for each in (plain, chosen))
    for character in (plain, chosen, imported):
        characters.edit_character(table.referee, character, CRUSADER)
    assert (suits(plain), worn(chosen), worn(imported)) == (("crusader",), GOLD_ANCHOR, GOLD_ANCHOR)


def test_the_first_character_wears_what_the_builder_showed(table):
    assert worn(table.add("Mara", "Rook")) == by_name("Rook", "warrior", "human")


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_new_name_and_level_leave_the_emblem_alone(table, is_stored):
    rook = table.add("Mara", "Rook")
    rook = rook if is_stored else without_a_stored_emblem(rook)
    before = worn(rook)
    assert by_name("Raven", "warrior", "human") != before
    characters.edit_character(table.referee, rook, replace(WARRIOR, name="Raven", level=2))
    assert worn(rook) == before


def test_building_a_name_keeps_its_colour_and_suits_its_icon_unless_that_was_chosen(table):
    plain, chosen = (
        characters.add_name_only(table.referee, table.seat("Mara"), name) for name in "AB"
    )
    colour = worn(plain).colour
    set_emblem(table.referee, chosen, GOLD_ANCHOR)
    for character in (plain, chosen):
        characters.edit_character(table.referee, character, CRUSADER)
    assert (suits(plain), worn(plain).colour) == (("crusader",), colour)
    assert worn(chosen) == GOLD_ANCHOR


def test_one_that_is_brought_in_gives_way_unless_its_emblem_was_chosen(table):
    first = worn(table.add("Mara", "Rook"))
    plain, chosen = (characters.create_character(table.referee, WARRIOR) for _ in range(2))
    set_emblem(table.referee, chosen, first)
    for character in (plain, chosen):
        characters.bring_to_campaign(table.referee, character, table.seat("Theo"))
    assert worn(plain).colour != first.colour
    assert worn(plain).icon != first.icon
    assert worn(chosen) == first


def test_a_player_previews_saves_and_undoes_an_emblem(table):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    before, client = worn(rook), client_for(mara)
    sent = form_data(client.get(page_of(rook)), "colour") | {"emblem": "anchor", "colour": "gold"}
    preview = client.post(page_of(rook), sent | {"preview": ""})
    assert "Anchor, in gold" in text_of(preview)
    assert worn(rook) == before

    client.post(page_of(rook), form_data(preview, "colour"))
    assert worn(rook) == GOLD_ANCHOR
    activity = client.get(reverse("activity", args=[table.campaign.uid]))
    assert "Gave Rook the emblem “Anchor”, in gold" in text_of(activity)
    undo.undo(mara, table.campaign.changes.latest("id"))
    assert worn(rook) == before


def test_an_unknown_emblem_is_refused_and_the_colour_stays_ticked(table):
    rook = table.add("Mara", "Rook")
    before = worn(rook)
    page = table.client.post(page_of(rook), {"emblem": "../icon", "colour": "gold"})
    assert "Choose one of these emblems." in text_of(page)
    assert form_data(page, "colour")["colour"] == ["gold"]
    assert worn(rook) == before


def test_two_phones_that_change_different_halves_both_count(table):
    rook = table.add("Mara", "Rook")
    set_emblem(table.referee, rook, Emblem("fist", "red"))
    opened = form_data(table.client.get(page_of(rook)), "colour")
    table.client.post(page_of(rook), opened | {"emblem": "anchor"})
    table.client.post(page_of(rook), opened | {"colour": "gold"})
    assert worn(rook) == GOLD_ANCHOR
    clash = table.client.post(page_of(rook), opened | {"colour": "sky"})
    assert "someone else made this “Gold”" in text_of(clash)


def test_the_page_warns_of_a_twin(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    assert "wears the very same" not in text_of(table.client.get(page_of(rook)))
    set_emblem(table.referee, rook, worn(quill))
    assert "Quill wears the very same" in text_of(table.client.get(page_of(rook)))


def test_a_pair_in_use_is_marked_and_saving_it_at_once_still_says_so(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    set_emblem(table.referee, quill, GOLD_ANCHOR)
    set_emblem(table.referee, rook, Emblem("fist", "gold"))
    page = table.client.get(page_of(rook))
    assert text_of(page).count("in use") == text_of(page).count("Anchor in use") == 1
    sent = form_data(page, "colour") | {"emblem": "anchor"}
    assert "Quill wears the very same" in text_of(
        table.client.post(page_of(rook), sent, follow=True)
    )
    assert worn(rook) == GOLD_ANCHOR


def test_a_copy_wears_what_its_original_does(table):
    chosen, plain = table.add("Mara", "Rook"), without_a_stored_emblem(table.add("Mara", "Rook"))
    set_emblem(table.referee, chosen, GOLD_ANCHOR)
    for original in (chosen, plain):
        assert worn(characters.copy_character(table.referee, original)) == worn(original)


def test_a_character_that_leaves_and_its_stand_in_both_keep_the_emblem(table):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    set_emblem(mara, rook, GOLD_ANCHOR)
    table.play(rook)
    members.remove_player(mara, table.seat("Mara"))
    assert fresh(rook).campaign is None
    assert worn(rook) == worn(rook.stand_ins.get()) == GOLD_ANCHOR


def test_the_character_file_carries_the_emblem_and_refuses_an_unknown_one(table):
    rook = table.add("Mara", "Rook")
    set_emblem(table.referee, rook, GOLD_ANCHOR)
    data = character_file.write(fresh(rook))
    [read] = character_file.read(io.BytesIO(json.dumps(data).encode())).characters
    assert worn(imports.import_character(table.referee, read.to_store())) == GOLD_ANCHOR
    with pytest.raises(Refusal, match=r"colour.* should be red, copper"):
        character_file.from_data(data | {"colour": "puce"})


def test_a_file_from_before_emblems_gets_one_that_suits(table):
    with Path(__file__).parents[1].joinpath("releases/0.2.0/character.json").open("rb") as file:
        [read] = character_file.read(file).characters
    character = imports.import_character(table.referee, read.to_store())
    assert set(suits(character)) & {character.archetype, character.character_class}


def test_a_printed_sheet_holds_the_chosen_emblem_and_its_credit(table):
    rook = table.add("Mara", "Rook")
    set_emblem(table.referee, rook, GOLD_ANCHOR)
    for url in (
        reverse("sheet_file", args=[rook.uid]),
        reverse("party_file", args=[table.campaign.uid]),
    ):
        html = table.client.get(url, {"format": "html"}).content.decode()
        assert for_paper(GOLD_ANCHOR) in html
        assert "game-icons.net" in html
        [page] = PdfReader(io.BytesIO(table.client.get(url).content)).pages
        assert "game-icons.net" in page.extract_text()
    [read] = character_file.from_data(character_file.write(fresh(rook))).characters
    assert read.life(private=False).emblem == GOLD_ANCHOR
