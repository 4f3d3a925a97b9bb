"""How a character stands to its rules: whether it fits them, and which of their packs it needs."""

from django.db.models import QuerySet

from rules.engine.amend import unlawful_picks
from rules.engine.build import unreadable
from rules.engine.kit import standard_gear
from rules.engine.packs.editing import Packs
from rules.engine.packs.versions import needed_for
from rules.engine.rule_changes import slugs_in_use
from rules.engine.rulebook import Rulebook

from ..models import Campaign, Character
from .characters import characters_in


def under_its_rules(campaign: Campaign) -> QuerySet[Character]:
    """Return the characters that a change of the campaign's rules would affect.

    Deleted characters count, since they can be restored. A stand-in is only a name.
    """
    everyone = characters_in(campaign).exclude(stands_in_for__isnull=False, character_class="")
    return everyone.select_related("player__campaign").prefetch_related("items")


def lacks_intended_class(character: Character, rulebook: Rulebook) -> bool:
    return character.intended_class not in ("", *rulebook.classes)


def is_at_odds(character: Character) -> bool:
    """Return whether a character has anything that its rules don't know, or don't allow."""
    rulebook = character.rulebook
    build, known = character.build_under(rulebook), standard_gear(rulebook)
    is_a_stand_in = character.stands_in_for_id and not build.character_class
    return bool(
        (unreadable(build) and not is_a_stand_in)
        or (build.character_class and unlawful_picks(build))
        or (not build.character_class and lacks_intended_class(character, rulebook))
        or any(grant.fault(rulebook) for grant in build.grants)
        or any(item.slug and item.slug not in known for item in character.items.all())
        or any(effect.is_custom and not effect.to for effect in character.active_effects)
    )


def packs_needed_by(character: Character) -> Packs:
    rulebook = character.rulebook
    if not rulebook.packs:
        return ()
    slugs = {*slugs_in_use(character.kit), *rulebook.characteristics, *rulebook.areas}
    class_slug = character.character_class or character.intended_class
    return needed_for(slugs | {class_slug}, class_slug, character.level, rulebook)
