from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import characters, inventory
from rules.engine import sheet
from rules.engine.refusal import Refusal

from ..factories import MAGE, WARRIOR
from ..helpers import Table, client_for, form_data, fresh, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def send(table, route, thing, **data):
    return table.client.post(reverse(route, args=[thing.uid]), data, follow=True)


def defenses(character):
    return [
        sheet.defense(fresh(character).kit, kind).value
        for kind in ("laser", "sonic", "conventional")
    ]


def carried(character):
    return {item.gear.name: item.quantity for item in character.items.all()}


def test_one_armor_is_worn_at_a_time_and_the_numbers_follow(table, rook):
    assert defenses(rook) == [-1, -1, 0]
    send(table, "character_items", rook, name="flak PLATE", quantity=1)
    plate = rook.items.get(slug="conventional-armor")
    send(table, "item_equip", plate)
    assert defenses(rook) == [0, -1, -1]
    send(table, "item_equip", plate, off="")
    assert defenses(rook) == [2, 1, 2]


def test_a_custom_weapon_has_its_own_numbers(table, rook):
    blank = form_data(table.client.get(reverse("character_item_new", args=[rook.uid])), "kind")
    typed = blank | {"name": "Sunlance", "kind": "ranged", "bonus": "+2", "range_step": 30}
    refused = send(table, "character_item_new", rook, **typed | {"damage": "2d"})
    assert list(refused.context["form"].errors) == ["damage"]
    send(table, "character_item_new", rook, **typed | {"damage": "2D6 + 1"})
    text = text_of(send(table, "item_equip", rook.items.get(name="Sunlance")))
    assert "Sunlance 55% · 2d6+1, 30 ft 55% against Def 0: BAB 7, Acuity +1, Sunlance +2" in text
    assert "2d6+1 conventional, range step 30 ft" in text


def test_a_worn_trinket_counts_only_while_equipped(table, rook):
    inventory.add_item(table.referee, rook, {"name": "Ring", "bonus": 1, "defense": -1})
    assert sheet.numbers(fresh(rook).kit).bab.value == 7
    inventory.equip(table.referee, rook.items.get(name="Ring"), on=True)
    assert (sheet.numbers(fresh(rook).kit).bab.value, defenses(rook)) == (8, [-2, -2, -1])


def test_a_standard_item_can_be_improved(table, rook):
    armor = rook.items.get(slug="laser-armor")
    shown = form_data(table.client.get(armor.get_absolute_url()), "defense")
    send(table, "item", armor, **shown | {"name": "Heirloom", "defense": "−1"})
    assert (defenses(rook), "Heirloom" in carried(rook)) == ([-2, -2, -1], True)


def test_like_things_stack_and_never_go_below_zero(table, rook):
    for _ in range(2):
        send(table, "character_items", rook, name="Ration", quantity=2)
    ration = rook.items.get(name="Ration")
    send(table, "item_quantity", ration, change=-1)
    assert "There are 3" in text_of(
        table.client.post(reverse("item_quantity", args=[ration.uid]), {"change": -4}, follow=True)
    )
    assert carried(rook)["Ration"] == 3


def test_credits_cannot_go_negative(table, rook):
    send(table, "character_credits", rook, amount=1500, direction=1)
    page = send(table, "character_credits", rook, amount=1501, direction=-1)
    assert page.context["credits_form"].errors == {"amount": ["Rook has only 1,500 credits."]}
    assert "Credits 1,500" in text_of(page)


def test_items_pass_through_the_stash(table, rook):
    quill, theo = table.add("Theo", "Quill"), client_for(table.holder("Theo"))
    inventory.add_item(table.referee, rook, {"name": "Flare"}, 5)
    send(table, "item", rook.items.get(name="Flare"), receiver=table.campaign.uid, quantity=3)
    stashed = table.campaign.stash.get()
    too_many = theo.post(stashed.get_absolute_url(), {"receiver": quill.uid, "quantity": 4})
    assert "There are 3 to give." in text_of(too_many)
    theo.post(stashed.get_absolute_url(), {"receiver": quill.uid, "quantity": 3})
    assert (carried(rook)["Flare"], carried(quill)["Flare"], table.campaign.stash.count()) == (
        2,
        3,
        0,
    )


def test_armor_given_away_protects_nobody_until_equipped(table, rook):
    mage = table.add("Zoë", "Ilsa", MAGE)
    inventory.give(table.referee, rook.items.get(slug="laser-armor"), mage, 1)
    assert (defenses(rook), defenses(mage)) == ([2, 1, 2], [3, 2, 3])


def test_nothing_can_be_given_outside_the_campaign(table, rook):
    with pytest.raises(Refusal, match="same campaign"):
        inventory.give(table.referee, rook.items.first(), Table().add("Ana", "Pike"), 1)


def test_editing_the_build_swaps_starting_gear_and_keeps_what_was_found(table, rook):
    inventory.add_item(table.referee, rook, {"slug": "knife"})
    inventory.remove_item(table.referee, rook.items.get(slug="sword"))
    characters.edit_character(table.referee, rook, replace(WARRIOR, armor="sonic-armor"))
    assert set(carried(rook)) == {"Laser rifle", "Damper shield", "Knife", "Hush suit"}
    assert defenses(rook) == [0, -2, 0]


def test_a_key_stops_a_repeat_but_not_a_different_request(table, rook):
    for amount, direction in ((100, 1), (100, 1), (30, -1)):
        send(table, "character_credits", rook, amount=amount, direction=direction, key="same")
    assert fresh(rook).credits == 70
