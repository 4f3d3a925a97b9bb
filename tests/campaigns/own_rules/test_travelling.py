"""A character keeps its rules wherever it goes, and a referee decides what comes in."""

import json
from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import characters, grants, inventory, members
from campaigns.exchange import character_file
from campaigns.models import Character, PackVersion
from rules.engine.grants import Grant
from rules.engine.refusal import Refusal

from ...factories import WARRIOR, PersonFactory
from ...helpers import Table, client_for, fresh, import_file, text_of
from ...packs import RIM, install, pack, rim_with

TOUGHER = rim_with("classes", "rim.scoundrel", hit_points=[9, 9, 12, 17, 19])


def test_a_copy_and_a_leaver_keep_the_version_that_they_had(table, vex):
    mara = table.holder("Mara")
    copy = characters.copy_character(mara, vex)
    members.remove_player(mara, table.seat("Mara"))
    install(table, TOUGHER)
    for character in (fresh(copy), fresh(vex)):
        assert (character.campaign, character.max_hp) == (None, 3)
        assert "Needler" in text_of(client_for(mara).get(character.get_absolute_url()))


def test_a_file_carries_just_the_packs_it_needs_and_opens_on_a_bare_site(table, vex):
    install(table, pack(kit=[{"slug": "x.lamp", "name": "Lamp"}]))
    mage = replace(WARRIOR, character_class="crusader", weapons=("sonic-sword",))
    assert "packs" not in character_file.write(fresh(table.add("Theo", "Anselm", mage)))
    content = table.client.get(reverse("character_export", args=[vex.uid])).content
    assert json.loads(content)["packs"] == [RIM]
    PackVersion.objects.all().delete()
    twin = import_file(client_for(PersonFactory()), content, name="vex.json")[0].character
    assert character_file.write(twin) == json.loads(content)
    assert PackVersion.objects.count() == 1


def test_a_file_without_its_pack_says_which_it_needs(vex):
    data = character_file.write(vex)
    del data["packs"]
    with pytest.raises(Refusal, match="It needs the pack “rim”"):
        character_file.from_data(data)


class Visit:
    """A player of another campaign, who has a copy of a character to bring into it."""

    def __init__(self, character, maker):
        self.table = Table()
        self.player = self.table.holder("Bo")
        self.character = characters.copy_character(maker, character)
        Character.objects.filter(pk=self.character.pk).update(owner=self.player)
        self.page = reverse("character_admit", args=[self.table.campaign.uid, self.character.uid])

    def bring(self):
        url = reverse("character_bring", args=[self.character.uid, self.table.seat("Bo").uid])
        return text_of(client_for(self.player).post(url, follow=True))

    @property
    def has_joined(self):
        return fresh(self.character).campaign == self.table.campaign


@pytest.fixture
def visit(table, vex):
    return Visit(vex, table.referee)


def test_the_same_rules_ask_nobody(visit):
    install(visit.table, RIM)
    visit.bring()
    assert (visit.has_joined, fresh(visit.character).packs) == (True, [])


def test_a_campaign_that_lacks_them_asks_its_referee(visit):
    assert "has no Android, Gunnery, Needler, Scoundrel or Void plate" in visit.bring()
    assert not visit.has_joined
    roster = visit.table.campaign.get_absolute_url()
    assert "Bo asks to bring in Vex (copy)" in text_of(visit.table.client.get(roster))
    assert "asks to bring" not in text_of(client_for(visit.table.holder("Cy")).get(roster))
    assert "Let them in" not in text_of(visit.table.client.get(visit.page))
    visit.table.client.post(visit.page, {"with_packs": ""})
    assert (visit.has_joined, fresh(visit.character).max_hp) == (True, 3)


def test_another_version_is_the_campaigns_to_keep(visit):
    install(visit.table, TOUGHER)
    assert "would change under the rules of" in visit.bring()
    assert "hit points 3 → 7" in text_of(visit.table.client.get(visit.page))
    visit.table.client.post(visit.page, {"admit": ""})
    assert (visit.has_joined, fresh(visit.character).max_hp) == (True, 7)


def test_an_older_version_gains_only_what_it_lacks(visit):
    install(visit.table, pack("rim", weapons=[RIM["weapons"][0] | {"damage": "2d6"}]))
    visit.bring()
    visit.table.client.post(visit.page, {"with_packs": ""})
    rulebook = fresh(visit.table.campaign).rulebook
    assert (visit.has_joined, rulebook.weapons["rim.needler"].damage) == (True, "2d6")
    assert "rim.scoundrel" in rulebook.hidden


@pytest.mark.parametrize("ending", ["declined", "withdrawn", "left"])
def test_a_request_can_come_to_nothing(visit, ending):
    visit.bring()
    if ending == "declined":
        visit.table.client.post(visit.page, {"decline": ""})
    elif ending == "withdrawn":
        client_for(visit.player).post(reverse("character_withdraw", args=[visit.character.uid]))
    else:
        members.remove_player(visit.player, visit.table.seat("Bo"))
    late = visit.table.client.post(visit.page, {"with_packs": ""}, follow=True)
    assert "no longer asking" in text_of(late)
    assert (visit.has_joined, fresh(visit.table.campaign).packs) == (False, [])
    sheet = client_for(visit.player).get(visit.character.get_absolute_url())
    assert "has been asked to let" not in text_of(sheet)


def test_a_player_sees_their_request_and_its_answer_and_can_ask_again(visit):
    roster, player = visit.table.campaign.get_absolute_url(), client_for(visit.player)
    visit.bring()
    assert "has been asked to let Vex (copy) in" in text_of(player.get(roster))
    visit.table.client.post(visit.page, {"decline": ""})
    for page in (roster, visit.character.get_absolute_url()):
        assert "didn't let Vex (copy) in" in text_of(player.get(page))
    for other in (visit.table.client, client_for(visit.table.holder("Cy"))):
        assert "Vex" not in text_of(other.get(roster))
    visit.bring()
    assert "Bo asks to bring in Vex (copy)" in text_of(visit.table.client.get(roster))
    visit.table.client.post(visit.page, {"decline": ""})
    player.post(reverse("character_withdraw", args=[visit.character.uid]))
    assert "didn't let" not in text_of(player.get(roster))


def test_a_hidden_pick_or_a_grant_needs_the_referee_too(table):
    rook = table.add("Mara", "Rook")
    plain = Visit(rook, table.referee)
    install(plain.table, pack(hide=["space"]))
    assert "doesn't offer Space" in plain.bring()
    grants.grant(table.referee, rook, Grant(key="", reason="Idol", adjusts="max_hp", amount=50))
    gifted = Visit(rook, table.referee)
    assert "A referee gave it something: Idol" in gifted.bring()
    assert (plain.has_joined, gifted.has_joined) == (False, False)


def test_an_item_goes_only_to_someone_whose_rules_have_it(table, vex):
    copy = characters.copy_character(table.referee, vex)
    rook = characters.create_character(table.referee, WARRIOR)
    with pytest.raises(Refusal, match="isn't in the rules that Rook is under"):
        inventory.give(table.referee, copy.items.get(slug="rim.needler"), rook, 1)
    assert copy.items.filter(slug="rim.needler").exists()


def test_packs_can_be_added_for_the_newcomer_alone(visit):
    visit.bring()
    visit.table.client.post(visit.page, {"with_packs_hidden": ""})
    rulebook = fresh(visit.table.campaign).rulebook
    assert (visit.has_joined, fresh(visit.character).max_hp) == (True, 3)
    assert [each.name for each in rulebook.offered(rulebook.classes.values())][-1] == "Mind Mage"
    assert (rulebook.classes["warrior"].levels, rulebook.level_at) == ((1, 2, 3), {})
