"""The party's credits, gifts, and a fight's loot."""

import pytest
from django.urls import reverse

from campaigns.actions import fights, loot, purse, undo
from campaigns.models import Change, Session
from campaigns.models.characters import MAX_CREDITS
from rules.engine.loot import Payment, Stack, read_loot, read_payment, read_stack
from rules.engine.refusal import Refusal

from ...helpers import client_for, fresh, text_of


@pytest.fixture
def night(table):
    table.rook, table.quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.session = table.play(table.rook, table.quill, outcome="")
    return table


def send(night, route, **sent):
    url = reverse(route, args=[night.campaign.uid])
    return night.client.post(url, sent | {"session": night.session.uid})


def offer(night, client=None):
    address = reverse("tonight", args=[night.campaign.uid])
    return text_of((client or night.client).get(address, {"panel": "loot", "stage": "fight"}))


def stash(night):
    return {item.gear.name: item.quantity for item in night.campaign.stash.all()}


def ended_fight(night, *things, credits=0):
    fight = night.fight(night.rook, foes=["mooniac"])
    loot.set_loot(night.referee, fight, things, credits)
    fights.end(night.referee, fight)
    return fresh(fight)


def test_typed_loot_is_read_as_it_was_meant():
    typed = ("Rope x2", "2 x Rope", "Rope×2", "2 LASER pistols", "10 ft pole", "Box 2")
    assert [read_stack(text) for text in typed] == [
        *[Stack("Rope", 2)] * 3,
        Stack("Laser pistol", 2),
        Stack("10 ft pole"),
        Stack("Box 2"),
    ]
    assert read_payment("1,200 credits for the salvage") == Payment(1200, "for the salvage")
    assert [read_payment(text) for text in ("12.5", "2d6", "1 000", "1,5")] == [None] * 4
    assert read_loot("knife, 1,200 cr,40; 3 keys") == ([Stack("Knife"), Stack("3 keys")], 1240)


def test_a_split_gives_each_the_same_and_leaves_the_remainder(night):
    send(night, "tonight_pay", amount="481")
    send(night, "tonight_split", among=[night.rook.uid, night.quill.uid])
    assert [fresh(night.rook).credits, fresh(night.quill).credits] == [240, 240]
    assert fresh(night.campaign).purse == 1
    undo.undo(night.referee, Change.objects.last())
    send(night, "tonight_split", among=night.rook.uid, amount="81")
    assert [fresh(night.rook).credits, fresh(night.quill).credits] == [81, 0]
    page = client_for(night.holder("Mara")).get(reverse("stash", args=[night.campaign.uid]))
    assert "400 in the purse" in text_of(page)


def test_the_purses_limits_are_explained_and_what_was_typed_is_kept(night):
    both = [night.rook.uid, night.quill.uid]
    assert "The purse is empty" in send(night, "tonight_split", among=both).text
    send(night, "tonight_pay", amount="1")
    for route, sent, message in (
        ("tonight_pay", {"amount": "5", "to": "spend"}, "holds only 1 credit."),
        ("tonight_pay", {"amount": "lots"}, "a whole number of credits"),
        ("tonight_pay", {"amount": str(MAX_CREDITS)}, "at most 1,000,000,000"),
        ("tonight_split", {"amount": "1", "among": both}, "won't give 2 characters one each"),
        ("tonight_split", {"amount": "1"}, "Tick at least one"),
    ):
        page = send(night, route, **sent)
        assert message in text_of(page)
        assert f'value="{sent["amount"]}"' in page.text
    assert fresh(night.campaign).purse == 1


def test_a_session_with_a_purse_of_its_own_leaves_the_campaigns_alone(night):
    Session.objects.update(purse=0)
    purse.change_purse(night.referee, night.campaign, 50, session=night.session)
    assert (fresh(night.session).purse, fresh(night.campaign).purse) == (50, 0)


def test_gifts_stack_whatever_their_case_and_go_into_the_feed(night):
    for name in ("Holy water", "HOLY WATER x2", "laser pistol"):
        send(night, "tonight_give", name=name)
    assert stash(night) == {"Holy water": 3, "Laser pistol": 1}
    send(night, "tonight_give", name="sword", to=night.rook.uid)
    assert night.rook.items.get(slug="sword").quantity == 2
    gift = Change.objects.last()
    assert (gift.summary, gift.during) == ("Gave Sword to Rook", night.session)


def test_loot_is_the_referees_secret_until_it_is_given_and_is_given_once(night):
    fight = ended_fight(night, Stack("Zircon"), Stack("zircon", 2), Stack("Knife"), credits=240)
    assert "Zircon × 3" in offer(night)
    assert offer(night, client_for(night.holder("Mara"))) == ""
    loot.give_thing(night.referee, fight, "Zircon", night.rook, only_one=True)
    loot.give_thing(night.referee, fight, "Knife", night.rook)
    with pytest.raises(Refusal, match="given already"):
        loot.give_thing(night.referee, fight, "Knife", night.quill)
    url = reverse("fight_loot", args=[fight.uid])
    night.client.post(url, {"all": "1", "more": "Rope, 10 credits"})
    assert "no loot left" in text_of(night.client.post(url, {"all": "1"}))
    assert (stash(night), fresh(night.campaign).purse) == ({"Zircon": 2, "Rope": 1}, 250)
    assert (night.rook.items.get(name="Zircon").quantity, offer(night)) == (1, "")
    undo.undo(night.referee, Change.objects.last())
    assert (stash(night), fresh(night.campaign).purse) == ({}, 0)
    assert "240 credits" in offer(night)


def test_an_offer_waits_behind_the_next_fight_and_can_be_dismissed(night):
    ended_fight(night, Stack("Zircon"))
    second = night.fight(night.rook, foes=["sand-rat"])
    assert offer(night) == ""
    fights.end(night.referee, second)
    assert "No more loot" in offer(night)
    loot.dismiss(night.referee, second)
    assert "Zircon" in offer(night)


def test_a_name_that_ends_in_a_count_is_never_read_as_one(night):
    fight = ended_fight(night, Stack("Scope x4", 2))
    loot.give_thing(night.referee, fight, "Scope x4", only_one=True)
    assert (stash(night), fresh(fight).loot_stacks) == ({"Scope x4": 1}, [Stack("Scope x4")])


def test_undoing_a_change_to_the_loot_on_offer_stirs_no_players_page(night):
    loot.add_loot(night.referee, ended_fight(night), [Stack("Zircon")])
    before = fresh(night.campaign).counters
    undo.undo(night.referee, Change.objects.last())
    moved = {name for name, _ in fresh(night.campaign).counters.items() - before.items()}
    assert moved
    assert all(name.startswith("referee.") for name in moved)


def test_why_a_character_was_paid_is_in_the_feed_and_the_recap(night):
    send(night, "tonight_pay", amount="50 for the map", to=night.rook.uid)
    for url in (reverse("tonight", args=[night.campaign.uid]), night.session.get_absolute_url()):
        assert "for the map" in text_of(night.client.get(url))


def test_credits_typed_as_an_item_are_refused_and_a_ten_foot_pole_is_not(night):
    for text in ("50 credits", "Rope, 50 cr"):
        assert "Credits aren't an item" in text_of(send(night, "tonight_give", name=text))
    send(night, "tonight_give", name="10 ft pole")
    assert stash(night) == {"10 ft pole": 1}
