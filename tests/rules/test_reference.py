import re
from dataclasses import replace

import pytest
from django.core.management import call_command

from rules.engine import book
from rules.models import CharacterClass, Monster

from ..helpers import text_of

pytestmark = pytest.mark.django_db

# Defense, hit points, damage, BAB, Move, Banish Def and Mental Def, as published.
PUBLISHED = """
Brain Lord: 0 1d6+1 1d6+1 7 3 None -4
Crater Man: 0 2d6+1 1d6 8 12 None None
Demon: -1 6d6+3 1d6 12 12 -5 None
Flesh Eater: 1 2d6 1d6 8 9 -2 -4
Fleshless: 3 1d6 1d6 7 12 0 -4
Giant Glow Bug: -1 1d6+3 2d6 7 12 None None
Mechan: 1 1d6-1 1d6 7 9 None None
Megaspider: 1 2d6+2 1d6 8 18 None None
Mephisian: 0 4d6+1 1d6+2 9 9 -3 None
Mooniac: 1 1d6 1d6 7 12 None None
Possessed: 3 2d6 1d6 8 6 -1 None
Sand Rat: 2 1d6-1 1d6 7 12 None None
Shadow Beast: 1 4d6 1d6 10 18 -3 None
Space Dragon: -2 8d6 1d6 14 6 None None
Space Witch: 4 2d6 1d6 8 12 None -4
Stoneback: 0 3d6+1 1d6 9 9 None None
Utani Ape-man: 0 2d6 1d6 8 9 None None
Zutharian: 1 1d3 1d6-1 6 6 None None
"""


def test_migrate_seeds_the_published_numbers():
    columns = ("defense", "hit_points", "damage", "bab", "move", "banish_defense", "mental_defense")
    rows = sorted(Monster.objects.values_list("name", *columns))
    assert [f"{name}: {' '.join(map(str, row))}" for name, *row in rows] == PUBLISHED.strip().split(
        "\n"
    )
    assert {c.slug: c.bab for c in CharacterClass.objects.all()} == {
        "warrior": [7, 8, 9],
        "crusader": [6, 6, 7],
        "mind-mage": [5, 5, 5],
    }


def test_seeding_again_changes_nothing_but_damage():
    def tables():
        return [
            list(model.objects.order_by("slug").values()) for model in (Monster, CharacterClass)
        ]

    seeded = tables()
    call_command("migrate", verbosity=0)
    assert tables() == seeded
    Monster.objects.filter(slug="demon").update(bab=0)
    call_command("migrate", verbosity=0)
    assert tables() == seeded


def test_there_is_a_quirk_for_each_face_of_a_d100():
    assert len(set(book.QUIRKS)) == len(book.QUIRKS) == 100


def names(client, **query):
    return [monster.name for monster in client.get("/rules/monsters/", query).context["monsters"]]


def test_the_bestiary_searches(client):
    assert names(client, q="HOLY water") == ["Demon"]
    assert len(names(client, q="outer darkness")) == 6
    assert "No monster matches “%”" in text_of(client.get("/rules/monsters/", {"q": "%"}))


def test_the_bestiary_sorts_dice_by_their_average_and_none_last(client):
    assert names(client, sort="-hp")[:2] == ["Space Dragon", "Demon"]
    assert names(client, sort="hp")[0] == "Zutharian"
    assert names(client, sort="-banish")[0] == "Fleshless"
    assert names(client, sort="nonsense")[0] == "Brain Lord"


def test_the_reference_shows_the_numbers_and_credits_the_author(client):
    text = text_of(client.get("/rules/"))
    assert "A total of 20 succeeds, and 30 is a critical" in text
    assert "Gear and Defense ruling" in text
    assert "Level 115%20%25%30%35%40%" in text
    assert "Fr. Dave" in text
    assert "unofficial" in text


def ids_in(response):
    return re.findall(r'\sid="([^"]+)"', response.content.decode())


def test_every_entry_has_one_anchor_and_its_icon(client):
    tables = (book.CHARACTERISTICS, book.ARCHETYPES, book.CLASSES, book.POWERS, book.ABILITIES)
    tables += (book.AREAS, book.SPECIALIZATIONS, book.WEAPONS, book.ARMORS, book.SHIELDS)
    entries = [entry for table in tables for entry in table.values()]
    entries += [each.ability for each in book.ARCHETYPES.values() if each.ability]
    entries.append(book.CLASSES["crusader"].talent)
    for path, expected in (("/rules/", entries), ("/rules/monsters/", book.MONSTERS.values())):
        page = client.get(path)
        ids, html = ids_in(page), page.content.decode()
        assert len(ids) == len(set(ids))
        assert [entry.slug for entry in expected if entry.slug not in ids] == []
        drawn = re.findall(r'<use href="[^"]*(?:icons/|svg#(?!icon"))([\w-]+)', html)
        assert [entry.slug for entry in expected if entry.icon not in drawn] == []


def test_how_to_play_works_its_examples_and_links_to_rules_that_exist(client):
    page = client.get("/rules/how-to-play/")
    text = text_of(page)
    assert "With +7, you need 13 or more on the die: 40%." in text
    assert "A Sand Rat has Defense +2, so +7 hits it on 11 or more." in text
    assert "The risk is 15% the first time." in text
    linked = set(re.findall(r'href="/rules/#([^"]+)"', page.content.decode()))
    assert linked
    assert linked <= set(ids_in(client.get("/rules/")))


@pytest.mark.parametrize("path", ["/", "/rules/how-to-play/"])
def test_the_introductions_take_their_numbers_from_the_fixtures(client, monkeypatch, path):
    monkeypatch.setattr(book, "ACTION", replace(book.ACTION, success=23))
    assert re.search("23 succeeds|23 is the number to reach", text_of(client.get(path)))


def test_each_part_of_the_rules_links_to_the_others_and_marks_itself(client):
    paths = ["/rules/how-to-play/", "/rules/", "/rules/monsters/", "/tools/"]
    for path in paths:
        html = client.get(path).content.decode()
        parts = re.search(r'aria-label="Rules">(.*?)</nav>', html, re.DOTALL)[1]
        assert re.findall(r'href="([^"]+)"', parts) == paths
        assert re.findall(r'href="([^"]+)"\s+aria-current', parts) == [path]
