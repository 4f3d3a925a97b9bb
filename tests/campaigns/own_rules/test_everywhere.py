"""A campaign's rules reach every page and file of that campaign, and none of any other."""

import io
import json
from dataclasses import replace

import pytest
from django.urls import reverse
from pypdf import PdfReader

from campaigns.actions import adjustments, characters, fights, grants, inventory
from campaigns.exchange import pack_file
from campaigns.models import Character
from campaigns.presenters.results import present_result
from rules.engine.combat.acting import Order
from rules.engine.grants import Grant
from rules.engine.loot import Stack
from rules.models import CharacterClass

from ...factories import WARRIOR
from ...helpers import Table, client_for, fresh, import_file, text_of
from ...packs import RIM, SCOUNDREL, install, pack, rim_with
from ..test_api import Api


def pdf_pages(response):
    return [
        " ".join(page.extract_text().split())
        for page in PdfReader(io.BytesIO(response.content)).pages
    ]


def test_two_packs_that_share_an_id_never_meet(db):
    def world(word, hit_points):
        data = rim_with(
            "classes", "rim.scoundrel", name=f"{word}class", hit_points=[hit_points] * 5
        )
        data |= {"monsters": [{"slug": "demon", "name": f"{word}beast"}]}
        data |= {"kit": [{"slug": "rim.lamp", "name": f"{word}lamp"}]}
        data |= {"characteristics": [{"slug": "acuity", "name": f"{word}wits"}]}
        install(table := Table(), data)
        vex = table.add("Mara", "Vex", SCOUNDREL)
        table.play(vex, outcome="")
        roster, sheet = table.campaign.get_absolute_url(), vex.get_absolute_url()
        pages = [
            roster + page for page in ("", "tonight/", "rulebook/", "stash/", "export/roster.csv")
        ]
        pages += [sheet, f"{sheet}edit/", f"{sheet}file?format=md", f"{roster}search/?q=vex"]
        return table.client, pages, vex

    worlds = {"Alpha": world("Alpha", 12), "Omega": world("Omega", 22)}
    for _ in range(2):  # the second time, from whatever has been remembered
        for word, (client, pages, _) in worlds.items():
            [other] = worlds.keys() - {word}
            for url in pages:
                text = client.get(url).text
                assert (word in text, other in text) == (True, False), url
    assert [fresh(vex).max_hp for _, _, vex in worlds.values()] == [10, 20]
    for url in ("/build/", "/rules/", "/api/v1/rules"):
        assert "Alpha" not in worlds["Alpha"][0].get(url).text


def test_a_player_levels_up_past_the_third_and_the_risk_follows(table, vex):
    mara = client_for(table.holder("Mara"))
    adjustments.adjust(table.referee, vex, {"level": 3, "adventures": 8}, "Earlier play")
    assert "waiting" not in text_of(mara.get(table.campaign.get_absolute_url()))
    adjustments.adjust(table.referee, vex, {"adventures": 9}, "Earlier play")
    assert "level 4 waiting" in text_of(mara.get(table.campaign.get_absolute_url()))
    url = reverse("character_level", args=[vex.uid, 4])
    assert "Risk of breaking 25% 30%" in text_of(mara.get(url))
    mara.post(url)
    assert (fresh(vex).level, fresh(vex).max_hp) == (4, 17 - 2 * 4)
    session = table.play(fresh(vex))
    table.roll(session, vex, 15, 1)
    assert session.checks.get().broke  # 15 + level 4 + streak 1
    assert "Level 5" in text_of(mara.get(reverse("house_rules", args=[table.campaign.uid])))


def test_a_class_that_stops_at_three_earns_no_more(table, vex):
    crusader = replace(WARRIOR, character_class="crusader", weapons=("sonic-sword",))
    anselm = table.add("Theo", "Anselm", crusader)
    adjustments.adjust(table.referee, anselm, {"level": 3, "adventures": 20}, "Earlier play")
    assert fresh(anselm).waiting_level(table.campaign.rules) is None


def test_the_builder_offers_marks_and_clamps(table, vex):
    url = reverse("player_build", args=[vex.player.uid])
    page = table.client.post(url, SCOUNDREL.as_dict() | {"level": 5}, follow=True)
    assert "Scoundrel table's own" in text_of(page)
    assert page.context["sheet"].numbers.max_hp.value == 9
    crusader = {"archetype": "human", "character_class": "crusader", "level": 5}
    page = table.client.post(url, SCOUNDREL.as_dict() | crusader, follow=True)
    assert "Dropped level 5: a Crusader goes only to level 3." in text_of(page)


def test_random_characters_and_ready_mades_follow_the_rules(table):
    install(table, RIM | {"hide": ["warrior", "crusader", "mind-mage"]})
    seat = table.seat("Mara")
    rolled = [characters.roll_character(table.referee, player=seat) for _ in range(3)]
    assert {each.character_class for each in rolled} == {"rim.scoundrel"}
    assert "ready-made" not in text_of(table.client.get(reverse("player_build", args=[seat.uid])))


def test_kit_is_added_by_its_name_and_counts_while_equipped(table, vex):
    scope = {"slug": "x.scope", "name": "Scope", "bonus": 2, "bonus_to": "ranged"}
    install(table, pack(kit=[scope]))
    table.client.post(reverse("character_items", args=[vex.uid]), {"name": "scope", "quantity": 1})
    inventory.equip(table.referee, vex.items.get(slug="x.scope"), on=True)
    assert "Ranged +7" in text_of(table.client.get(vex.get_absolute_url()))  # 5 - 1 + 1 + 2
    assert inventory.put_by_name(table.campaign, Stack("Needler")).slug == "rim.needler"


@pytest.fixture
def caster(table):
    """Return a Warrior who has two abilities from a pack.

    Nova does 7 damage to an area, and Stasis paralyzes for 2 rounds.
    """
    nova = {"slug": "x.nova", "name": "Nova", "dice": "7", "is_attack": True, "aim": "area"}
    stasis = {"slug": "x.stasis", "name": "Stasis", "dice": "2", "inflicts": "paralyzed"}
    special = {"slug": "x.bombs", "name": "Bombs", "area": "military", "summary": "Breaching"}
    install(table, pack(abilities=[nova, stasis], specializations=[special]))
    rook = table.add("Mara", "Rook", replace(WARRIOR, specialization="x.bombs"))
    for slug in ("x.nova", "x.stasis"):
        grants.grant(table.referee, rook, Grant(key="", reason="Idol", talent=slug))
    return fresh(rook)


def test_a_duration_never_reads_as_damage(table, caster):
    url = reverse("character_roll", args=[caster.uid])
    for attempt in ("x.nova", "x.stasis"):
        page = table.client.post(url, {"attempt": attempt, "d20s": "19"}, follow=True)
    assert "Stasis succeeds for 2 rounds" in text_of(page)
    assert "Nova succeeds for 7 19 + 7" in text_of(page)
    chat = table.client.get(f"{caster.get_absolute_url()}file?format=txt").text
    assert "Nova +7 (7), Stasis +7 (2 rounds)" in chat


def test_the_result_of_an_area_power_says_what_it_did(table, caster):
    fight = table.fight(caster, foes=["mooniac", "fleshless"], hit_points=20)
    hero, *foes = (combatant.uid for combatant in fight.combatants.order_by("id"))
    step = fights.act(table.referee, fight, Order(hero, "x.nova", tuple(foes)), d20s=[19])
    assert present_result(step).consequence == "It works on 2 of 2. 7 damage"


def test_a_sheet_says_what_an_own_specialization_is_for(table, caster):
    assert "Breaching. No roll is needed" in text_of(table.client.get(caster.get_absolute_url()))


def test_the_reference_is_the_campaigns_and_search_finds_it(table, vex):
    table.house_rules(sanity_threshold=18)
    mara = client_for(table.holder("Mara"))
    text = text_of(mara.get(reverse("rulebook", args=[table.campaign.uid])))
    for words in ("Scoundrel table's own", "Hit points591217", "Level 4 takes 9", "at 18 or more"):
        assert words.replace(" ", "") in text.replace(" ", "")
    found = mara.get(reverse("campaign_search", args=[table.campaign.uid]), {"q": "needler"})
    assert "/rulebook/#rim.needler" in found.text


def test_the_reference_reads_the_books_classes_from_their_table(db, client):
    CharacterClass.objects.filter(slug="warrior").update(starts_with="a spoon")
    assert "Starts with a spoon." in text_of(client.get(reverse("rules")))


def test_paper_marks_what_is_the_tables_own(table, vex):
    [sheet] = pdf_pages(table.client.get(reverse("sheet_file", args=[vex.uid])))
    assert "The table's own: Android, Gunnery, Needler, Scoundrel and Void plate." in sheet
    screen = pdf_pages(table.client.get(reverse("campaign_screen", args=[table.campaign.uid])))
    assert len(screen) == 5
    assert "Hit points 7, 14, 21, 26, 31." in screen[1]
    assert "At 2, 5, 9 and 14 successes" in screen[3]
    assert "Scoundrel§" in screen[4].replace(" ", "")


@pytest.mark.sweep
def test_the_screen_holds_the_largest_pack(table):
    wordy = {"list": "A", "effect": "A long account of it. " * 80}
    powers = [wordy | {"slug": f"x.p{n}", "name": f"Power {n}"} for n in range(6)]
    class_ = {"slug": "warrior", "hit_points": [100] * 20, "bab": [10] * 20, "attacks": [1] * 20}
    install(table, pack(powers=powers, classes=[class_]))
    screen = pdf_pages(table.client.get(reverse("campaign_screen", args=[table.campaign.uid])))
    assert " ".join(screen).count("A long account of it.") == 6 * 80


def test_a_spreadsheet_writes_and_reads_the_campaigns_classes_and_levels(table, vex):
    url = reverse("campaign_spreadsheet", args=[table.campaign.uid, "roster", "csv"])
    assert "Scoundrel" in table.client.get(url).text
    onto = reverse("campaign_import", args=[table.campaign.uid])
    import_file(table.client, "Player,Character,Class\nBo,Wren,Scoundrel 5\n", onto)
    wren = Character.objects.get(name="Wren")
    assert (wren.intended_class, wren.level) == ("rim.scoundrel", 5)


def test_the_api_builds_reads_and_lists_by_the_campaigns_rules(table, vex):
    api = Api(table.referee)
    rules = api("GET", f"/campaigns/{table.campaign.uid}/rules").json()
    assert (rules["classes"][-1]["source"], rules["level_at"]["5"]) == ("Rim Drifters", 14)
    assert "rim.scoundrel" in rules["archetypes"][0]["classes"]
    file = {"format": "starlite-character", "version": 1, "name": "Kit", "level": 4}
    file |= {"archetype": "rim.android", "class": "rim.scoundrel", "specialization": "space"}
    assert api("POST", "/characters", file).status_code == 422
    made = api("POST", f"/characters?player={vex.player.uid}", file).json()
    assert made["sheet"]["max_hp"] == 9
    assert api("PATCH", f"/characters/{vex.uid}", {"level": 5}).json()["sheet"]["bab"] == 8


@pytest.mark.parametrize("id", pack_file.shipped())
def test_a_shipped_pack_is_off_until_it_is_imported(table, id):
    url = reverse("own_rules_packs", args=[table.campaign.uid])
    preview = table.client.post(url, {"shipped": id}, follow=True)
    assert fresh(table.campaign).packs == []
    table.client.post(preview.request["PATH_INFO"], {"accept": ""})
    [installed] = fresh(table.campaign).rulebook.packs
    assert installed.data() == json.loads(pack_file.shipped()[id])
