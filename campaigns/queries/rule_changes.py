"""What a change of a campaign's packs would do to its characters, before it is made."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from rules.engine import rule_changes
from rules.engine.amend import unlawful_picks
from rules.engine.build import unreadable
from rules.engine.house_rules import HouseRules
from rules.engine.kit import standard_gear
from rules.engine.packs import versions
from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.contradictions import against_house_rules
from rules.engine.packs.editing import Packs, Workshop
from rules.engine.packs.faults import Faulty, refuse_any
from rules.engine.packs.pack import Pack
from rules.engine.refusal import Refusal
from rules.engine.rule_changes import Refitted
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed

from ..models import Campaign, Character
from ..models.base import MAX_NAME
from .characters import characters_in

MOST_NAMED = 5


@dataclass(frozen=True)
class Move:
    character: Character
    differences: tuple[str, ...]
    refitted: Refitted

    def __str__(self) -> str:
        return f"{self.character.name}: {'; '.join(self.differences)}"


@dataclass(frozen=True)
class Proposal:
    """Rules that a campaign could change to."""

    rulebook: Rulebook
    moves: tuple[Move, ...]
    remark: str = ""  # on anything that has had to be kept

    @property
    def digest(self) -> str:
        """What a referee sends back, to agree to just these moves. Empty if there are none."""
        told = "\n".join([self.remark, *map(str, self.moves)])
        return hashlib.sha256(told.encode()).hexdigest() if told else ""


class InUse(Refusal):
    """The new rules would leave something that exists with no meaning."""


def workshop_of(campaign: Campaign) -> Workshop:
    name = f"Rules of {campaign.name}"[:MAX_NAME]
    return Workshop.open(campaign.rulebook.packs, campaign.own_pack_id, name)


def propose(campaign: Campaign, packs: Packs, rules: HouseRules | None = None) -> Proposal:
    """`rules` are the house rules that would come with the packs, if those change too."""
    rulebook, rules = rulebook_of(packs), rules or campaign.rules
    if rulebook.level_at != campaign.rulebook.level_at:
        refuse_any(against_house_rules(rulebook, rules))
    characters = list(_everyone(campaign))
    if users := list(_users_of_what_goes(campaign, characters, rulebook)):
        more = f"; and {len(users) - MOST_NAMED} more" if users[MOST_NAMED:] else ""
        raise InUse(
            f"That would take away what is in use: {'; '.join(users[:MOST_NAMED])}{more}. "
            "Hiding a thing keeps it for those who have it."
        )
    moves = (move_of(character, character.rulebook, rulebook, rules) for character in characters)
    return Proposal(rulebook, tuple(move for move in moves if move.differences))


def _everyone(campaign: Campaign) -> QuerySet[Character]:
    """Deleted characters count, since they can be restored. A stand-in is only a name."""
    everyone = characters_in(campaign).exclude(stands_in_for__isnull=False, character_class="")
    return everyone.select_related("player__campaign").prefetch_related("items")


def _users_of_what_goes(
    campaign: Campaign, characters: Sequence[Character], rulebook: Rulebook
) -> Iterator[str]:
    name_of = campaign.rulebook.name_of
    for character in characters:
        things = rule_changes.lacks(character.kit, rulebook)
        if not character.character_class and character.intended_class not in (
            "",
            *rulebook.classes,
        ):
            things.append(name_of(character.intended_class))
        if things:
            who = f"{character.name} (deleted)" if character.deleted else character.name
            yield f"{who} has {listed(things)}"
    stashed = set(campaign.stash.exclude(slug="").values_list("slug", flat=True))
    if gone := sorted(map(name_of, stashed - standard_gear(rulebook).keys())):
        yield f"the stash has {listed(gone)}"


def move_of(character: Character, old: Rulebook, new: Rulebook, rules: HouseRules) -> Move:
    """Return how a character would change. The new rules must lack nothing that it has."""
    was = character.kit_under(old)
    refitted = rule_changes.refitted(was.build, tuple(character.set_aside), new)
    now = replace(character.kit_under(new), build=refitted.build, rules=rules)
    differences = rule_changes.differences(was, now)
    waited, waiting = character.waiting_level(was.rules, old), character.waiting_level(rules, new)
    if waiting and not waited:
        differences.append(f"has earned level {waiting}")
    elif waited and not waiting:
        differences.append(f"hasn't earned level {waited} after all")
    return Move(character, tuple(differences), refitted)


def propose_edit(campaign: Campaign, edit: Callable[[Workshop], object]) -> Proposal:
    edit(workshop := workshop_of(campaign))
    return propose(campaign, workshop.packs())


def propose_packs(campaign: Campaign, new: Packs, rules: HouseRules | None = None) -> Proposal:
    """Add packs, or update them. What a new version drops stays, hidden, if it is needed."""
    had, own = campaign.rulebook.packs, campaign.own_pack_id
    earlier = {pack.id: pack for pack in had}
    try:
        return propose(campaign, versions.with_packs(had, new, last=own), rules)
    except (InUse, Faulty) as refusal:
        whole = [versions.keeping_dropped(earlier.get(pack.id, pack), pack) for pack in new]
        try:
            proposal = propose(campaign, versions.with_packs(had, whole, last=own), rules)
        except Faulty:
            raise refusal from None
    kept = sorted(map(proposal.rulebook.name_of, _slugs_of(whole) - _slugs_of(new)))
    remark = f"The new version drops {listed(kept)}. Some of that is in use, so it stays, hidden."
    return replace(proposal, remark=remark)


def _slugs_of(packs: Sequence[Pack]) -> set[str]:
    return {slug for pack in packs for slug in versions.slugs_made_by(pack)}


def propose_removal(campaign: Campaign, pack_id: str) -> Proposal:
    """A pack that is still needed is retired instead: it stays, with all that it added hidden."""
    had = campaign.rulebook.packs
    pack = next((each for each in had if each.id == pack_id), None)
    if pack is None:
        raise Refusal("That pack has been removed already.")
    rest = tuple(each for each in had if each != pack)
    workshop = Workshop.open(rest, campaign.own_pack_id, workshop_of(campaign).data["name"])
    workshop.forget_mentions(versions.slugs_made_by(pack))
    try:
        return propose(campaign, workshop.packs())
    except (InUse, Faulty) as refusal:
        remnant = versions.retired(pack)
        if not versions.slugs_made_by(pack) - campaign.rulebook.retired:
            raise Refusal(f"{pack.name} can't be removed. {refusal}") from refusal
        remark = (
            f"{pack.name} is still needed, so it will be retired instead. All that it added "
            "will be hidden, and those who have it keep it. Its changes to other entries stay."
        )
        packs = versions.with_packs(had, [remnant], last=campaign.own_pack_id)
        return replace(propose(campaign, packs), remark=remark)


def is_at_odds(character: Character) -> bool:
    """Return whether a character has anything that its rules don't know, or don't allow."""
    rulebook = character.rulebook
    build, known = character.build_under(rulebook), standard_gear(rulebook)
    return bool(
        (unreadable(build) and not (character.stands_in_for_id and not build.character_class))
        or (build.character_class and unlawful_picks(build))
        or any(grant.fault(rulebook) for grant in build.grants)
        or any(item.slug and item.slug not in known for item in character.items.all())
        or any(effect.is_custom and not effect.to for effect in character.active_effects)
    )


def first_at_odds(campaign: Campaign) -> Character | None:
    return next(filter(is_at_odds, _everyone(campaign)), None)


def packs_needed_by(character: Character) -> Packs:
    rulebook = character.rulebook
    if not rulebook.packs:
        return ()
    slugs = {*rule_changes.slugs_in_use(character.kit), *rulebook.characteristics, *rulebook.areas}
    class_slug = character.character_class or character.intended_class
    return versions.needed_for(slugs | {class_slug}, class_slug, character.level, rulebook)
