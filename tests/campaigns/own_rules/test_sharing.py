"""Exporting a campaign's rules as a pack, and importing one."""

import json

import jsonschema_rs
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse
from hypothesis import HealthCheck, Phase, given, settings

from campaigns import access
from campaigns.actions import campaigns, characters
from campaigns.actions.undo import undo
from campaigns.exchange import campaign_file, character_file, pack_file
from campaigns.queries.pack_extras import EXTRAS, extras_of
from rules.engine.compare import figures
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK

from ...factories import PersonFactory
from ...helpers import Table, client_for, fresh, import_file, preview, text_of
from ...packs import RIM, install, pack, random_packs
from .conftest import Editor


def upload(table, data):
    """Upload a pack, and return the preview or the page that refused it."""
    content = data if isinstance(data, bytes) else json.dumps(data).encode()
    url = reverse("own_rules_packs", args=[table.campaign.uid])
    return table.client.post(url, {"file": SimpleUploadedFile("pack.json", content)}, follow=True)


def agree(table, page, extras=EXTRAS):
    sent = {"accept": page.context["proposal"].digest, "extras": extras}
    return table.client.post(page.request["PATH_INFO"], sent, follow=True)


def export(table, query=""):
    return table.client.get(reverse("own_rules_export", args=[table.campaign.uid]) + query).content


def all_of(campaign):
    extras = extras_of(fresh(campaign))
    return fresh(campaign).rulebook, json.loads(json.dumps(vars(extras)))


@pytest.fixture
def rich(table, editor, vex):
    """Return a campaign with a little of all that a pack can hold."""
    editor.save("weapons", "rim.needler", name="Stinger")
    editor.save("classes", name="Pyro", own_name="Flame", own_outcome="damage", own_dice="2d6")
    table.house_rules(rest_die=6, quirk_table=["hums"], downtime_table=["Sleeps"])
    table.client.post(
        reverse("monster_new", args=[table.campaign.uid]),
        {"name": "Grue", "defense": 1, "hit_points": "2d6", "damage": "1d6", "bab": 7, "move": 9}
        | {"attacks": 2, "attack": "bite", "specials": ["web"], "notes": "Eats.\nSleeps."},
    )
    table.own_table("Plot", "1-5 A twist", "6 Another", secret=True)
    return table


def test_export_then_import_loses_nothing(rich, client):
    content, other = export(rich), Table()
    jsonschema_rs.validate(client.get(reverse("pack_schema")).json(), json.loads(content))
    page = upload(other, content)
    assert "New classes: Scoundrel and Pyro." in text_of(page)
    assert all_of(other.campaign)[0] == BOOK
    agree(other, page)
    assert all_of(other.campaign) == all_of(rich.campaign)
    assert other.campaign.monsters.get().name == "Grue"


def test_importing_it_twice_or_back_home_doubles_nothing(rich):
    before, other = all_of(rich.campaign), Table()
    for table in (rich, other, other):
        agree(table, upload(table, export(rich)))
        assert all_of(table.campaign) == before


def test_copying_from_another_campaign_takes_only_what_is_ticked_and_can_be_undone(rich):
    second = campaigns.create_campaign(rich.referee, "Second")
    url = reverse("own_rules_packs", args=[second.uid])
    page = rich.client.post(url, {"campaign": rich.campaign.uid}, follow=True)
    agree(rich, page, extras=["tables", "house_rules"])
    assert fresh(second).rulebook == fresh(rich.campaign).rulebook
    assert (second.monsters.count(), second.tables.count(), fresh(second).rules.rest_die) == (
        0,
        1,
        6,
    )
    undo(rich.referee, second.changes.filter(part_of=None).latest("id"))
    assert (fresh(second).rulebook, second.tables.count(), fresh(second).house_rules) == (
        BOOK,
        0,
        {},
    )


def test_only_a_referee_of_the_other_campaign_can_copy_from_it(rich):
    mara = rich.holder("Mara")
    url = reverse("own_rules_packs", args=[campaigns.create_campaign(mara, "Mine").uid])
    assert client_for(mara).post(url, {"campaign": rich.campaign.uid}).status_code == 404


def test_secret_monsters_and_tables_never_travel_with_the_rules(rich):
    agree(other := Table(), upload(other, export(rich)))
    vex = characters.roll_character(other.referee, player=other.seat("Bo"))
    players_file = campaign_file.write(access.member(other.holder("Bo"), other.campaign))
    for content in (players_file, export(rich, "?rules"), json.dumps(character_file.write(vex))):
        assert ("Grue" in str(content), "twist" in str(content)) == (False, False)


def test_house_rules_in_a_pack_count_among_the_moves(table, vex):
    page = upload(table, pack(house_rules={"base_defense": 6}))
    assert "Vex: Defense 0/−2/+1 → +2/0/+3" in text_of(page)
    agree(table, page)
    assert [each.id for each in fresh(table.campaign).rulebook.packs] == ["rim"]


@pytest.mark.parametrize("data", [pack(), pack(quirks=["hums"]), pack(hide=["knife"])])
def test_a_pack_with_one_section_or_none_works(table, data):
    assert "Imported “Extra”" in text_of(agree(table, upload(table, data)))


def test_the_list_tells_new_entries_from_changed_ones(table):
    lamp, blade = {"slug": "x.lamp", "name": "Lamp"}, {"slug": "sword", "name": "Blade"}
    install(table, pack(kit=[lamp], weapons=[blade]))
    page = table.client.get(reverse("own_rules_packs", args=[table.campaign.uid]))
    assert "It has 1 piece of kit and changes to 1 other entry." in text_of(page)


def test_mistakes_are_listed_and_nothing_changes(table):
    broken = RIM | {"weapons": [RIM["weapons"][0] | {"damage": "lots", "range_step": -1}]}
    text = text_of(upload(table, broken))
    assert "weapons, “rim.needler”, damage: " in text
    assert "weapons, “rim.needler”, range_step: should be 0 or more" in text
    assert "isn't valid JSON" in text_of(upload(table, b"{"))
    assert "can't come sooner than level 3" in text_of(upload(table, RIM | {"level_at": {"4": 4}}))
    assert fresh(table.campaign).packs == []


def test_the_twenty_first_pack_is_refused(table):
    install(table, pack(includes=[pack(f"p{n}") for n in range(19)], hide=["knife"]))
    assert "over the limit of 20 packs" in text_of(upload(table, RIM))


def test_a_pack_at_the_general_import_is_sent_to_the_right_page(table):
    assert "under Manage: Your own rules" in text_of(preview(table.client, json.dumps(RIM)))


def test_any_pack_survives_every_kind_of_file(db):
    @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(random_packs())
    def check(data):
        with transaction.atomic():
            install(table := Table(), data)
            install(other := Table(), json.loads(pack_file.write(table.campaign)))
            assert other.campaign.rulebook.entries == table.campaign.rulebook.entries
            assert other.campaign.rulebook.hidden == table.campaign.rulebook.hidden
            for _ in range(4):
                character = characters.roll_character(table.referee, player=table.seat("Mara"))
                [read] = character_file.from_data(character_file.write(character)).characters
                assert read.kit().build.as_dict() == character.build.as_dict()
                assert figures(read.kit()) == figures(character.kit)
            content = campaign_file.write(access.member(table.referee, table.campaign))
            copy = import_file(client_for(person := PersonFactory()), content)[0].campaign
            assert campaign_file.write(access.member(person, copy)) == content
            transaction.set_rollback(True)

    check()


def test_copying_back_from_a_copy_keeps_the_newer_own_rules(table, editor):
    bow = editor.save("weapons", name="Bow").slug
    agree(other := Table(), upload(other, export(table)))
    Editor(other).save("weapons", bow, name="Longbow")
    Editor(other).save("kit", name="Lamp")
    editor.save("classes", name="Monk")
    page = upload(table, export(other))
    assert "Yours stay as they are" in text_of(page)
    agree(table, page)
    assert {"Bow", "Monk", "Lamp"} <= {entry.name for entry in editor.rulebook.entries.values()}


def test_a_second_copy_puts_newly_included_packs_beneath(table, editor):
    editor.save("kit", name="Lamp")
    agree(other := Table(), upload(other, export(table)))
    install(table, RIM)
    editor.save("classes", "warrior", hit_points="10 20 30 40 50")
    editor.save("weapons", "rim.needler", name="Stinger")
    agree(other, upload(other, export(table)))
    assert fresh(other.campaign).rulebook == editor.rulebook


def test_an_included_packs_monsters_become_the_campaigns_own(table):
    grue = {
        "slug": "in.grue",
        "name": "Grue",
        "defense": 0,
        "hit_points": "1",
        "damage": "1",
        "bab": 7,
    }
    inner = pack("in", monsters=[grue], quirks=["hums"])
    install(table, pack(includes=[inner]))
    assert (table.campaign.monsters.get().name, table.campaign.quirk_table) == ("Grue", ["hums"])
    assert "in.grue" not in table.campaign.rulebook.monsters
    with pytest.raises(Refusal, match="can only amend the book's monsters"):
        pack_file.carried([pack("in", monsters=[grue])])


def test_the_referees_own_change_does_not_hide_a_packs_mistake(table, editor):
    editor.save("weapons", "knife", damage="1d4")
    page = upload(table, pack(weapons=[{"slug": "knife", "damage": "banana"}]))
    assert "weapons, “knife”, damage: " in text_of(page)
