from dataclasses import replace

import pytest

from campaigns.actions import characters, imports, members, undo
from campaigns.exchange import character_file
from campaigns.models import Change, Character

from ..factories import WARRIOR
from ..helpers import fresh


@pytest.fixture(autouse=True)
def generous(table):
    table.house_rules(starting_credits=120)


def test_a_character_made_in_the_campaign_gets_them_once(table):
    rook = table.add("Mara", "Rook")
    characters.edit_character(table.referee, rook, replace(WARRIOR, name="Rook II"))
    rolled = characters.roll_character(table.referee, player=table.seat("Theo"))
    assert (fresh(rook).credits, fresh(rolled).credits) == (120, 120)


def test_a_name_gets_them_when_it_is_built_and_an_undo_takes_them_back(table):
    pip = characters.add_name_only(table.referee, table.seat("Mara"), "Pip")
    assert fresh(pip).credits == 0
    characters.edit_character(table.referee, pip, WARRIOR)
    assert fresh(pip).credits == 120
    undo.undo(table.referee, Change.objects.latest("id"))
    assert fresh(pip).credits == 0


def test_copies_imports_and_newcomers_keep_what_they_had(table):
    rook, seat = table.add("Mara", "Rook"), table.seat("Mara")
    twin = characters.copy_character(table.referee, rook)
    stranger = characters.create_character(table.referee, WARRIOR)
    for character in (twin, stranger):
        characters.bring_to_campaign(table.referee, character, seat)
    file = character_file.CharacterFile.model_validate(character_file.write(fresh(rook)))
    new = character_file.checked(file, ()).to_store()
    imported = imports.import_character(table.referee, new, player=seat)
    assert [fresh(each).credits for each in (twin, stranger, imported)] == [120, 0, 120]


def test_leaving_and_coming_back_makes_no_more(table):
    rook, mara = table.add("Mara", "Rook"), table.holder("Mara")
    table.play(rook)
    members.remove_player(mara, table.seat("Mara"))
    members.restore_player(table.referee, table.seat("Mara"))
    stand_in = Character.objects.get(stands_in_for=rook)
    characters.edit_character(table.referee, stand_in, WARRIOR)
    mara.seats.add(table.seat("Mara"))
    characters.bring_to_campaign(mara, fresh(rook), table.seat("Mara"))
    assert (fresh(rook).credits, fresh(stand_in).credits) == (120, 0)
