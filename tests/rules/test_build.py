from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine import book, generator, sheet
from rules.engine.action import Term
from rules.engine.amend import revise
from rules.engine.build import CATALOG, Build, missing, problems, surplus
from rules.engine.house_rules import HouseRules
from rules.engine.kit import Kit

from ..factories import MAGE, WARRIOR


@pytest.mark.parametrize(
    ("base", "changes", "reason"),
    [
        (
            MAGE,
            {"archetype": "militant", "bonus": ""},
            "only Humans and Mentalists can be Mind Mages",
        ),
        (WARRIOR, {"archetype": "merchant"}, "only Humans choose their best characteristic"),
        (WARRIOR, {"bonus": ""}, "still to choose: best characteristic"),
        (WARRIOR, {"powers": ("screen",)}, "a level 1 Warrior has 0 list A powers"),
        (WARRIOR, {"character_class": "crusader", "abilities": ("cure-wounds",)}, "0 abilities"),
        (WARRIOR, {"archetype": "mentalist", "bonus": ""}, "what it detects"),
        (WARRIOR, {"detects": "lies"}, "detects nothing"),
        (WARRIOR, {"level": 4}, "level must be 1, 2 or 3"),
        (WARRIOR, {"specialization": "cooking"}, "“cooking” is unknown"),
        (MAGE, {"level": 2}, "a level 2 Mind Mage has 0 list B powers"),
        (MAGE, {"powers": ("screen", "screen", "allure", "panic")}, "Screen is listed twice"),
        (MAGE, {"powers": ("screen", "allure", "levitate", "panic")}, "1 list B power"),
    ],
)
def test_illegal_builds_say_why(base, changes, reason):
    assert problems(base) == []
    assert reason in "; ".join(problems(replace(base, **changes)))


def test_found_gear_is_legal():
    assert problems(replace(MAGE, armor="laser-armor", weapons=("rifle", "knife"))) == []


def test_a_mind_mage_goes_down_a_level_and_back():
    lower = revise(MAGE, replace(MAGE, level=2))
    assert lower.build.powers == ("screen", "mental-blast")
    assert "Allure" in lower.notices[0]
    assert "Panic" in lower.notices[1]
    back = revise(lower.build, replace(lower.build, level=3), lower.set_aside)
    assert back.build == MAGE
    assert back.notices == ("Brought back Allure and Panic from before.",)


def test_unticking_a_power_does_not_bring_back_an_old_one():
    lower = revise(MAGE, replace(MAGE, level=2))
    unticked = revise(lower.build, replace(lower.build, powers=("screen",)), lower.set_aside)
    assert unticked.build.powers == ("screen",)


def test_one_pick_too_many_keeps_the_newest():
    revised = revise(MAGE, replace(MAGE, powers=(*MAGE.powers, "telekinesis")))
    assert set(revised.build.powers) == {"screen", "mental-blast", "telekinesis", "panic"}


def test_changing_class_keeps_the_gear_that_still_fits():
    warrior = replace(WARRIOR, weapons=("laser-sword", "rifle"))
    revised = revise(warrior, replace(warrior, character_class="mind-mage"))
    assert (revised.build.weapons, revised.build.armor) == (("laser-sword",), "")
    assert revised.build.shield == warrior.shield
    assert revised.notices[0].startswith("Dropped Rifle and Mirror mail: a Mind Mage starts with")


@st.composite
def any_picks(draw):
    build = Build(level=draw(st.integers(1, 3)))
    for field, known in CATALOG.items():
        build = build.with_picks(field, tuple(draw(st.lists(st.sampled_from([*known, "junk"])))))
    return build


@given(any_picks(), any_picks(), st.randoms())
@pytest.mark.sweep
def test_any_draft_revises_and_rolls_to_a_legal_character(first, second, random):
    earlier = revise(Build(), first)
    draft = revise(earlier.build, second, earlier.set_aside).build
    rolled = generator.roll_rest(draft, lambda sides: random.randint(1, sides))
    assert problems(rolled) == []
    assert missing(rolled) == {}
    for field in CATALOG:
        assert surplus(rolled, field) == []
        assert set(draft.picks(field)) <= set(rolled.picks(field))


def test_numbers_carry_their_terms():
    build = replace(WARRIOR, bonus="toughness", specialization="hth-combat")
    terms = sheet.numbers(Kit(build)).melee.terms
    assert terms == (Term("BAB", 7), Term("Toughness", 1), Term("Hand to Hand", 1))


def test_an_archetypes_ability_adds_its_best_characteristic_as_a_ruling():
    merchant = replace(WARRIOR, archetype="merchant", bonus="")
    terms = sheet.numbers(Kit(merchant)).archetype_ability.terms
    assert terms == (Term("BAB", 7), Term("Judgement", 1, ruling=True))


def test_defense_follows_house_rules():
    rules = HouseRules.of({"base_defense": 6, "armor_matched": -5, "shield": 0})
    assert sheet.defense(Kit.starting(WARRIOR, rules), "laser").value == 6 - 1 - 5
    assert sheet.defense(Kit.starting(WARRIOR, rules), "sonic").value == 6 - 1 - 2 - 2


def test_the_ready_made_characters_are_legal_and_cover_everything():
    builds = [generator.ready_made(slug) for slug in book.READY_MADE]
    assert len(builds) == 12
    for build in builds:
        assert (problems(build), missing(build), revise(build, build).notices) == ([], {}, ())
    for field in ("archetype", "character_class", "specialization"):
        assert {getattr(build, field) for build in builds} == set(CATALOG[field])
