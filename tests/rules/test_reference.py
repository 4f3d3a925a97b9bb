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


def test_there_is_a_quirk_for_each_face_of_a_d20():
    assert len(set(book.QUIRKS)) == 20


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
