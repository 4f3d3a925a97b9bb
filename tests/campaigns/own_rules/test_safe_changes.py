"""No change of the rules locks a character, or moves a number unseen."""

from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.actions import (
    accounts,
    adjustments,
    characters,
    effects,
    hit_points,
    inventory,
    rolls,
)
from campaigns.actions.undo import undo
from campaigns.models import Character, PackVersion
from campaigns.models.kinds import Kind
from rules.engine.attempts import Situation
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK

from ...factories import MAGE, WARRIOR
from ...helpers import client_for, form_data, fresh, text_of
from ...packs import RIM, SCOUNDREL, install, pack, rim_with


def last_change(table, kind=Kind.RULES_EDIT):
    return table.campaign.changes.filter(kind=kind).latest("id")


def test_an_edit_shows_whose_numbers_move_and_waits(table, editor, vex):
    table.add("Theo", "Rook")
    typed = {"hit_points": "8, 9, 12, 17, 19"}
    page = editor.send("classes", "rim.scoundrel", **typed)
    assert [str(move) for move in page.context["to_agree"].moves] == ["Vex: hit points 3 → 6"]
    assert fresh(vex).max_hp == 3
    table.add("Theo", "Twin", SCOUNDREL)
    again = editor.send("classes", "rim.scoundrel", **typed, save=page.context["to_agree"].digest)
    assert "Twin: hit points 3 → 6" in text_of(again)  # which hadn't been agreed to
    editor.send("classes", "rim.scoundrel", **typed, save=again.context["to_agree"].digest)
    assert fresh(vex).max_hp == 6


def test_recorded_rolls_and_checks_never_change(table, editor, vex):
    session = table.play(vex)
    table.roll(session, vex, 12)
    key = f"attack-{vex.items.get(slug='rim.needler').uid}"
    rolls.roll_attempt(table.referee, vex, key, Situation(), d20s=[19], other_faces=[2])

    def recorded():
        return list(table.campaign.rolls.values()), list(session.checks.values())

    before = recorded()
    editor.save("classes", "rim.scoundrel", bab="0")
    editor.save("weapons", "rim.needler", name="Stinger", damage="3d6")
    assert recorded() == before
    assert "Needler hits" in text_of(table.client.get(vex.get_absolute_url()))


@pytest.mark.parametrize("user", ["a character", "a deleted character", "the stash", "an effect"])
def test_what_is_in_use_is_not_deleted(table, editor, user):
    section = "effects" if user == "an effect" else "kit"
    slug, rook = editor.save(section, name="Lamp").slug, table.add("Mara", "Rook")
    if user == "an effect":
        effects.set_effect(table.referee, rook, slug, on=True)
    else:
        holder = table.campaign if user == "the stash" else rook
        inventory.add_item(table.referee, holder, {"slug": slug})
    characters.set_deleted(table.referee, rook, deleted=user == "a deleted character")
    assert "has Lamp" in text_of(editor.press("take_back", section, slug))
    with pytest.raises(Refusal, match="can't be undone"):
        undo(table.referee, last_change(table))
    assert slug in editor.rulebook.section(section)


def test_a_level_or_a_pairing_in_use_stays(table, editor, vex):
    adjustments.adjust(table.referee, vex, {"level": 5}, "")
    shorter = editor.send("classes", "rim.scoundrel", hit_points="5 9 12", bab="5", attacks="1")
    assert "Vex has level 5" in text_of(shorter)
    assert "Vex has Scoundrel as Android" in text_of(
        editor.send("archetypes", "rim.android", partners=["warrior"])
    )


def test_a_hidden_entry_is_kept_but_not_offered(table, editor, vex):
    mara = table.holder("Mara")
    editor.press("hide", "classes", "rim.scoundrel")
    client = client_for(mara)
    assert "Scoundrel" not in text_of(client.get(reverse("player_build", args=[vex.player.uid])))
    with pytest.raises(Refusal, match="no longer offers Scoundrel"):
        characters.create_character(mara, SCOUNDREL, player=vex.player)
    url = reverse("character_edit", args=[vex.uid])
    client.post(url, form_data(client.get(url), "level") | {"name": "Vexed", "save": ""})
    assert (fresh(vex).name, fresh(vex).character_class) == ("Vexed", "rim.scoundrel")


def test_picks_with_no_room_are_set_aside_and_an_undo_brings_them_back(table, editor):
    ilsa = table.add("Mara", "Ilsa", MAGE)
    page = editor.send("classes", "mind-mage", list_41="1, 2, 2")
    assert "Ilsa: loses Allure." in text_of(page)
    editor.save("classes", "mind-mage", list_41="1, 2, 2")
    assert (fresh(ilsa).powers, fresh(ilsa).set_aside) == (
        ["screen", "mental-blast", "panic"],
        ["allure"],
    )
    undo(table.referee, last_change(table))
    assert (fresh(ilsa).build, editor.rulebook) == (replace(MAGE, name="Ilsa"), BOOK)
    for counts in ("1, 2, 2", "1, 2, 3"):
        editor.save("classes", "mind-mage", list_41=counts)
    assert set(fresh(ilsa).powers) == set(MAGE.powers)


def test_an_update_keeps_what_it_drops_if_that_is_in_use(table, vex):
    proposal = install(table, pack("rim", classes=[RIM["classes"][0]], level_at=RIM["level_at"]))
    assert "The new version drops Android, Gunnery, Needler" in proposal.remark
    assert proposal.moves == ()
    assert (fresh(vex).max_hp, "rim.scoundrel" in table.campaign.rulebook.hidden) == (3, True)


def test_an_update_drops_what_is_not_in_use(table):
    install(table, RIM)
    assert install(table, pack("rim", hide=["knife"])).remark == ""
    assert list(table.campaign.rulebook.classes) == list(BOOK.classes)


def test_an_update_names_each_number(table, vex):
    stronger = rim_with("weapons", "rim.needler", damage="2d4")
    stronger["armors"] = [RIM["armors"][0] | {"defense": -4}]
    [move] = install(table, stronger).moves
    assert move.differences == (
        "Defense 0/−2/+1 → −1/−2/0",
        "Needler (1d4+1 sonic, 30 ft) → (2d4 sonic, 30 ft)",
        "Void plate (−3, or −6 against sonic) → (−4, or −6 against sonic)",
    )


def test_removing_a_pack_in_use_retires_it_after_asking(table, editor, vex):
    url = editor.url("own_rules_remove")
    asked = editor.client.post(url, {"pack": "rim"})
    assert "will be retired instead" in text_of(asked)
    assert editor.rulebook.hidden == set()
    editor.client.post(url, {"pack": "rim", "accept": asked.context["proposal"].digest})
    assert {"rim.android", "rim.scoundrel"} <= editor.rulebook.hidden
    assert "Android · Scoundrel 1" in text_of(editor.client.get(vex.get_absolute_url()))


def test_an_undo_does_not_bring_back_a_thing_whose_rules_have_gone(table, editor):
    slug, rook = editor.save("kit", name="Lamp").slug, table.add("Mara", "Rook")
    inventory.add_item(table.referee, rook, {"slug": slug})
    inventory.remove_item(table.referee, rook.items.get(slug=slug))
    editor.press("take_back", "kit", slug)
    with pytest.raises(Refusal):
        undo(table.referee, last_change(table, Kind.ITEM_QUANTITY))
    assert not rook.items.filter(slug=slug).exists()


def test_a_draft_outlives_its_rules(table, editor):
    install(table, RIM)
    url = reverse("player_build", args=[table.seat("Mara").uid])
    editor.client.post(url, SCOUNDREL.as_dict() | {"level": 5})
    editor.remove_pack("rim")
    assert editor.client.get(url).context["sheet"].build.level == 3


def test_one_unknown_slug_breaks_no_page(table):
    rook = table.add("Mara", "Rook", replace(WARRIOR, level=2))
    table.play(rook, outcome="")
    unknown = {"character_class": "gone.monk", "archetype": "gone.elf", "powers": ["gone.zap"]}
    Character.objects.filter(pk=rook.pk).update(**unknown, specialization="gone.art", bonus="")
    roster, sheet = table.campaign.get_absolute_url(), rook.get_absolute_url()
    for url in (
        roster,
        f"{roster}table/",
        f"{roster}tonight/",
        sheet,
        f"{sheet}edit/",
        "/characters/",
    ):
        assert table.client.get(url).status_code == 200, url
    assert "Unknown (gone.monk) 2" in text_of(table.client.get(sheet))


def test_upkeep_clears_only_the_versions_that_nothing_needs(table, vex):
    copy = characters.copy_character(table.referee, vex)
    install(table, rim_with("weapons", "rim.needler", damage="2d4"))
    PackVersion.objects.create(digest="stray", text="{}")
    accounts.clear_away()
    kept = {*copy.packs, *table.campaign.packs}
    assert set(PackVersion.objects.values_list("digest", flat=True)) == kept
    assert len(kept) == 2


def test_a_change_that_moves_no_number_still_leaves_everyone_legal(table, editor):
    rook = table.add("Mara", "Rook")
    url, sent = editor.open("classes", "warrior")
    del sent["armor"]
    assert editor.client.post(url, sent | {"save": ""}).status_code == 302
    assert (fresh(rook).armor, rook.items.get(slug="laser-armor").equipped) == ("", True)
    inventory.add_item(table.referee, rook, {"name": "Rope"})
    undo(table.referee, last_change(table, Kind.ITEM_QUANTITY))
    assert not rook.items.filter(name="Rope").exists()


def test_a_starting_weapon_that_was_dropped_can_be_deleted(table, vex):
    inventory.remove_item(table.referee, vex.items.get(slug="rim.needler"))
    gun = [{"slug": "gun", "name": "Gun", "options": ["pistol"]}]
    [move] = install(
        table, rim_with("classes", "rim.scoundrel", weapons=gun) | {"weapons": []}
    ).moves
    assert move.differences == ("has to choose gun",)
    assert characters.copy_character(table.referee, vex).weapons == []


def test_a_lower_maximum_says_who_it_would_bring_down(table):
    hit_points.change_hit_points(table.referee, table.add("Mara", "Rook"), -4)
    [move] = install(table, pack(classes=[{"slug": "warrior", "hit_points": [4, 8, 12]}])).moves
    assert move.differences == ("hit points 7 → 4", "is down, with the wounds that it has")


def test_an_undo_leaves_the_class_that_someone_is_meant_to_have(table):
    install(table, RIM)
    wren = characters.add_name_only(table.referee, table.seat("Bo"), "Wren")
    Character.objects.filter(pk=wren.pk).update(intended_class="rim.scoundrel")
    with pytest.raises(Refusal, match="Wren now needs those rules"):
        undo(table.referee, last_change(table))


def test_level_three_cannot_be_put_after_level_four(table, vex):
    with pytest.raises(Refusal, match="can't come later than this campaign's level 4"):
        table.house_rules(level_3_at=12)
