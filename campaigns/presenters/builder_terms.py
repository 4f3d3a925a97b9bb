"""What each step of the builder is for, and the terms that a newcomer first meets in it."""

from dataclasses import dataclass

from rules.engine import book
from rules.engine.build import Choice
from rules.engine.house_rules import HouseRules
from rules.engine.words import listed, signed

Terms = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Explanation:
    purpose: str = ""
    terms: Terms = ()  # each with the rest of a sentence that begins with it


THE_ROLL = (
    f"Whatever you try, you will roll a {book.ACTION.die}-sided die and add a bonus, "
    f"to reach {book.ACTION.success}. These choices set your bonuses."
)
_ARCHETYPE = Explanation(
    "This is your kind of people. All but Humans are aliens, each with an ability of its own.",
    (
        ("Toughness", "adds to hit points, the harm you can take, and to melee (close) attacks."),
        ("Acuity", "helps your shooting and your Defense."),
        ("Judgement", "helps with people, prayers and mental powers."),
        ("Defense", "is added to attacks against you, so lower is better."),
    ),
)
_CLASS = Explanation(
    "This is your calling. It decides how you fight, and the gear that you start with.",
    (
        ("The base bonus", "is added to all that you try. The rules call it BAB."),
        ("To hit", "is your whole bonus on an attack."),
        ("Power rolls", "are for mental powers, and for a Crusader's abilities."),
        ("Banish", "drives off the Outer Darkness: the horrors from beyond the last stars."),
    ),
)
_WEAPON = Explanation(
    "Any class can use any weapon that it finds later.",
    (
        ("Damage", "is written as dice: 1d6 is one six-sided die."),
        ("A weapon's type", f"is {listed(book.ATTACK_TYPES, 'or')}. Each has an armor to match."),
    ),
)
_RANGE_STEP = (
    "A range step",
    f"is how far a gun shoots well. Each further one is {signed(book.ACTION.range_penalty)}.",
)
_PURPOSES = {
    "bonus": "A Human is a little better at one of the three characteristics.",
    "powers": (
        f"Use a power at once with a roll, or take {book.ACTION.preparation_minutes} minutes "
        "and need none. Those you choose are yours for good."
    ),
    "abilities": "These are a Crusader's prayers. You can swap them between adventures.",
    "specialization": (
        "This is what you did before. If you can make a case that its area applies, you succeed "
        "with no roll, though never at an attack."
    ),
    "armor": "Armor lowers your Defense, most of all against its own type of weapon.",
    "shield": "A shield lowers your Defense, most of all against its own type of weapon.",
}


def explain(choice: Choice) -> Explanation:
    match choice.field:
        case "archetype":
            return _ARCHETYPE
        case "character_class":
            return _CLASS
        case "weapons":
            return _explain_weapons(choice)
    return Explanation(_PURPOSES[choice.field])


def explain_levels(rules: HouseRules) -> Explanation:
    return Explanation(
        f"Most characters start at the first. In play, {rules.level_2_at} successful adventures "
        f"earn the second and {rules.level_3_at} the third. Each makes you stronger, "
        "and a little likelier to lose your nerve afterwards."
    )


def _explain_weapons(choice: Choice) -> Explanation:
    """A step with only guns follows one with melee weapons, which has explained the rest."""
    are_guns = [bool(book.WEAPONS[slug].range_step) for slug in choice.options]
    if all(are_guns):
        return Explanation(
            "This is for whatever you would rather not stand next to.", (_RANGE_STEP,)
        )
    if any(are_guns):
        return Explanation(_WEAPON.purpose, (*_WEAPON.terms, _RANGE_STEP))
    return _WEAPON
