"""What each step of the builder is for, and the terms that a newcomer first meets in it."""

from dataclasses import dataclass

from django.utils.text import capfirst

from rules.engine import book
from rules.engine.build import Build, Choice
from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed, signed, with_article

Terms = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Explanation:
    purpose: str = ""
    terms: Terms = ()  # each with the rest of a sentence that begins with it


THE_ROLL = (
    f"Whatever you try, you will roll a {book.ACTION.die}-sided die and add a bonus, "
    f"to reach {book.ACTION.success}. These choices set your bonuses."
)
_CHARACTERISTICS = {
    "toughness": "adds to hit points, the harm you can take, and to melee (close) attacks.",
    "acuity": "helps your shooting and your Defense.",
    "judgement": "helps with people, prayers and mental powers.",
}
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
    "powers": (
        f"Use a power at once with a roll, or take {book.ACTION.preparation_minutes} minutes "
        "and need none. Those you choose are yours for good."
    ),
    "specialization": (
        "This is what you did before. If you can make a case that its area applies, you succeed "
        "with no roll, though never at an attack."
    ),
    "armor": "Armor lowers your Defense, most of all against its own type of weapon.",
    "shield": "A shield lowers your Defense, most of all against its own type of weapon.",
}


def explain(choice: Choice, build: Build) -> Explanation:
    rulebook = build.rulebook
    match choice.field:
        case "archetype":
            return _explain_archetypes(rulebook)
        case "bonus":
            who = with_article(rulebook.name_of(build.archetype))
            purpose = f"{who} is a little better at one of the three characteristics."
            return Explanation(capfirst(purpose))
        case "abilities":
            who = with_article(rulebook.name_of(build.character_class) or "Crusader")
            what = "prayers" if build.character_class in ("", "crusader") else "abilities"
            return Explanation(f"These are {who}'s {what}. You can swap them between adventures.")
        case "character_class":
            return _explain_classes(rulebook)
        case "weapons":
            return _explain_weapons(choice, rulebook)
    return Explanation(_PURPOSES[choice.field])


def _explain_archetypes(rulebook: Rulebook) -> Explanation:
    purpose = "This is your kind of people."
    if not any(archetype.source for archetype in rulebook.archetypes.values()):
        purpose += " All but Humans are aliens, each with an ability of its own."
    terms = [(rulebook.name_of(slug), meaning) for slug, meaning in _CHARACTERISTICS.items()]
    defense = ("Defense", "is added to attacks against you, so lower is better.")
    return Explanation(purpose, (*terms, defense))


def _explain_classes(rulebook: Rulebook) -> Explanation:
    crusader, banish = with_article(rulebook.name_of("crusader")), rulebook.talents.get("banish")
    terms = [
        ("The base bonus", "is added to all that you try. The rules call it BAB."),
        ("To hit", "is your whole bonus on an attack."),
        ("Power rolls", f"are for mental powers, and for {crusader}'s abilities."),
    ]
    if banish and "crusader" not in rulebook.hidden:
        meaning = "drives off the Outer Darkness: the horrors from beyond the last stars."
        terms.append((banish.name, meaning))
    purpose = "This is your calling. It decides how you fight, and the gear that you start with."
    return Explanation(purpose, tuple(terms))


def explain_levels(rules: HouseRules, build: Build) -> Explanation:
    further = [
        f"{needed} for level {level}"
        for level, needed in build.rulebook.level_at.items()
        if level in build.levels
    ]
    here = f"At this table it then takes {listed(further)}. " if further else ""
    return Explanation(
        f"Most characters start at the first. In play, {rules.level_2_at} successful adventures "
        f"earn the second and {rules.level_3_at} the third. {here}Each makes you stronger, "
        "and a little likelier to lose your nerve afterwards."
    )


def _explain_weapons(choice: Choice, rulebook: Rulebook) -> Explanation:
    """Return the explanation of a choice of weapon.

    A step with only guns follows one with melee weapons, which has explained the rest.
    """
    are_guns = [bool(rulebook.weapons[slug].range_step) for slug in choice.options]
    if all(are_guns):
        return Explanation(
            "This is for whatever you would rather not stand next to.", (_RANGE_STEP,)
        )
    if any(are_guns):
        return Explanation(_WEAPON.purpose, (*_WEAPON.terms, _RANGE_STEP))
    return _WEAPON
