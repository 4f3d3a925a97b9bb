import re
from dataclasses import fields

import pytest

from rules.engine import book
from rules.engine.quick_rolls import rolling
from rules.engine.quick_rolls.deck import deck_dice
from rules.engine.quick_rolls.tables import our_tables
from rules.engine.sites.lore import our_lore

from ..helpers import scripted


def run_of(roll, length):
    return [roll(deck_dice("a seed", deal)) for deal in range(length)]


def test_every_table_is_long_and_has_no_row_twice():
    tables = our_tables()
    numbers = {"mettles", "fees", "banish_defenses"}
    for name in {field.name for field in fields(tables)} - numbers:
        rows = [getattr(row, "name", row) for row in getattr(tables, name)]
        assert len(set(rows)) == len(rows) >= (60 if name == "rumours" else 30), name


@pytest.mark.parametrize("kind", rolling.ROLLS)
def test_results_are_whole_sentences(kind):
    for result in run_of(rolling.ROLLS[kind], 60):
        for text in [result.lead, *(d.text for d in result.details if d.label != "Species")]:
            assert re.fullmatch(r"[A-Z][^—–*_\[\]]*\.”?", text), text
            assert " - " not in text


@pytest.mark.parametrize("kind", [kind for kind in rolling.ROLLS if kind != "salvage"])
def test_thirty_results_running_share_no_row(kind):
    results = run_of(rolling.ROLLS[kind], 30)
    texts = [d.text for result in results for d in result.details if d.label != "Species"]
    texts += [result.lead for result in results]
    assert len(set(texts)) == len(texts)


def test_salvage_is_a_colossus_find_and_sells_for_half():
    find, result = our_lore().salvage[0], rolling.salvage(scripted(1))
    assert (result.name, result.lead) == (find.name, find.note)
    assert f"sells for {find.price // 2} credits" in result.details[0].text


def test_a_seed_always_deals_the_same_and_another_deals_otherwise():
    first, again, other = (rolling.port(deck_dice(seed, 3)) for seed in "aab")
    assert first == again != other


def test_every_body_is_within_the_books_range_at_each_of_its_sizes():
    tables, printed = our_tables(), book.MONSTERS.values()
    dark = next(n for n, strain in enumerate(tables.strains, 1) if strain.outer_darkness)
    for face, body in enumerate(tables.bodies, 1):
        for size, hit_dice in enumerate(body.hit_dice, 1):
            monster = rolling.monster(scripted(face, dark, 1, 1, size)).monster
            assert (monster.hit_points, monster.bab) == (f"{hit_dice}d6", 6 + hit_dice)
            assert monster.damage in {each.damage for each in printed}
            assert set(monster.attack.split(" or ")) <= {
                attack.word for attack in book.MONSTER_ATTACKS.values()
            }
            assert (monster.flying or 0) <= 24
            for name in ("defense", "bab", "move", "banish_defense"):
                known = [getattr(m, name) for m in printed if getattr(m, name) is not None]
                assert min(known) <= getattr(monster, name) <= max(known), (body.name, name)


def test_specials_are_the_books_and_only_the_outer_darkness_can_be_banished():
    for result in run_of(rolling.monster, 40) + run_of(rolling.person, 40):
        monster = result.monster
        assert set(monster.specials) <= set(book.SPECIALS)
        assert (monster.banish_defense is not None) == monster.outer_darkness
