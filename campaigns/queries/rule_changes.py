"""What a change of a campaign's packs would do to its characters, before it is made."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rules.engine import rule_changes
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
from rules.engine.rulebook import SECTIONS, Rulebook
from rules.engine.sheet import max_hp
from rules.engine.words import listed

from ..models import Campaign, Character
from ..models.base import MAX_NAME
from .fitting import lacks_intended_class, under_its_rules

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
    touched: tuple[Move, ...]  # some may only lose the record of what they started with
    remark: str = ""  # on anything that has had to be kept, or left out

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(move for move in self.touched if move.differences)

    @property
    def digest(self) -> str:
        """Return what a referee sends back to agree to just these moves, if there are any."""
        told = "\n".join([self.remark, *map(str, self.moves)])
        return hashlib.sha256(told.encode()).hexdigest() if told else ""


class InUse(Refusal):
    """Raised when new rules would leave something that exists with no meaning."""


def workshop_of(campaign: Campaign) -> Workshop:
    name = f"Rules of {campaign.name}"[:MAX_NAME]
    return Workshop.open(campaign.rulebook.packs, campaign.own_pack_id, name)


def propose(campaign: Campaign, packs: Packs, rules: HouseRules | None = None) -> Proposal:
    """Return what changing to these packs would do, or refuse to take away what is in use.

    `rules` are the house rules that would come with the packs, if those change too.
    """
    rulebook, rules = rulebook_of(packs), rules or campaign.rules
    if rulebook.level_at != campaign.rulebook.level_at:
        refuse_any(against_house_rules(rulebook, rules))
    touches = rule_changes.toucher(campaign.rulebook, rulebook)
    characters = [
        character
        for character in under_its_rules(campaign)
        if rules != campaign.rules or touches(character.kit, character.intended_class)
    ]
    if users := list(_users_of_what_goes(campaign, characters, rulebook)):
        more = f"; and {len(users) - MOST_NAMED} more" if users[MOST_NAMED:] else ""
        raise InUse(
            f"That would take away what is in use: {'; '.join(users[:MOST_NAMED])}{more}. "
            "You can hide an entry instead, and those who have it keep it."
        )
    moves = (move_of(character, character.rulebook, rulebook, rules) for character in characters)
    return Proposal(rulebook, tuple(moves))


def _users_of_what_goes(
    campaign: Campaign, characters: Sequence[Character], rulebook: Rulebook
) -> Iterator[str]:
    name_of = campaign.rulebook.name_of
    for character in characters:
        things = rule_changes.lacks(character.kit, rulebook)
        if not character.character_class and lacks_intended_class(character, rulebook):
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
    if (
        was.build.character_class
        and max_hp(now.build).value <= character.wounds < max_hp(was.build).value
    ):
        differences.append("is down, with the wounds that it has")
    waited, waiting = character.waiting_level(was.rules, old), character.waiting_level(rules, new)
    if waiting and not waited:
        differences.append(f"has earned level {waiting}")
    elif waited and not waiting:
        differences.append(f"hasn't earned level {waited} after all")
    return Move(character, tuple(differences), refitted)


def propose_edit(campaign: Campaign, edit: Callable[[Workshop], object]) -> Proposal:
    edit(workshop := workshop_of(campaign))
    return propose(campaign, workshop.packs())


def propose_packs(
    campaign: Campaign, included: Sequence[Pack], pack: Pack | None, rules: HouseRules
) -> Proposal:
    """Add a pack and those that it includes, or update them.

    A campaign that has copied this one includes an old copy of this one's own pack, which mustn't
    take the place of today's.
    """
    own, new = campaign.own_pack_id, (*included, *filter(None, [pack]))
    if not any(each.id == own for each in included):
        return _propose_versions(campaign, new, rules)
    others = tuple(versions.leaving_alone(each, own) for each in new if each.id != own)
    proposal = _propose_versions(campaign, others, rules)
    remark = "It includes a copy of this campaign's own rules. Yours stay as they are."
    return replace(proposal, remark=f"{remark} {proposal.remark}".strip())


def _propose_versions(campaign: Campaign, new: Packs, rules: HouseRules) -> Proposal:
    """Return a proposal to adopt new versions of packs.

    What a new version drops stays, hidden, if it is needed.
    """
    earlier = {pack.id: pack for pack in campaign.rulebook.packs}
    try:
        return propose(campaign, _with_versions(campaign, new), rules)
    except (InUse, Faulty) as refusal:
        whole = [versions.keeping_dropped(earlier.get(pack.id, pack), pack) for pack in new]
        try:
            proposal = propose(campaign, _with_versions(campaign, whole), rules)
        except Faulty:
            raise refusal from None
    kept = sorted(map(proposal.rulebook.name_of, _slugs_of(whole) - _slugs_of(new)))
    remark = f"The new version drops {listed(kept)}. Some of that is in use, so it stays, hidden."
    return replace(proposal, remark=remark)


def _with_versions(campaign: Campaign, new: Sequence[Pack]) -> Packs:
    had, own = workshop_of(campaign), campaign.own_pack_id
    packs = versions.with_packs(campaign.rulebook.packs, new, last=own)
    if any(pack.id == own for pack in new) or not had.data.get("classes"):
        return packs
    workshop = Workshop(packs[:-1], had.data)
    with suppress(Faulty):  # Classes that can't be made to follow stay as they were.
        rulebook_of(workshop.beneath)  # This checks the lists that the classes are to follow.
        workshop.follow_new_levels(had.beneath)
        return rulebook_of(workshop.packs()).packs
    return packs


def _slugs_of(packs: Sequence[Pack]) -> set[str]:
    return {slug for pack in packs for slug in versions.slugs_made_by(pack)}


def propose_removal(campaign: Campaign, pack_id: str) -> Proposal:
    """Return a proposal to remove a pack.

    A pack that is still needed is retired instead: it stays, with all that it added hidden.
    """
    had = campaign.rulebook.packs
    pack = next((each for each in had if each.id == pack_id), None)
    if pack is None:
        raise Refusal("That pack has been removed already.")
    rest = tuple(each for each in had if each != pack)
    workshop = Workshop.open(rest, campaign.own_pack_id, workshop_of(campaign).data["name"])
    workshop.forget_mentions(versions.slugs_made_by(pack))
    try:
        return replace(
            propose(campaign, workshop.packs()), remark=_tell_removal(campaign, pack, workshop)
        )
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


def _tell_removal(campaign: Campaign, pack: Pack, after: Workshop) -> str:
    """Return what would go, with whatever the referee has built on it."""
    before, name_of = workshop_of(campaign).data, campaign.rulebook.name_of
    remark = (
        f"{pack.name} will be removed. Monsters, tables and house rules that came with it stay."
    )
    lost, thinned = [], []
    for section in SECTIONS:
        kept = {row["slug"]: row for row in after.data[section]}
        for row in before.get(section, ()):
            if row["slug"] not in kept:
                lost.append(name_of(row["slug"]))
            elif row != kept[row["slug"]]:
                thinned.append(name_of(row["slug"]))
    remark += f" Your changes to {listed(lost)} will go with it." if lost else ""
    return remark + (f" {listed(thinned)} will lose what came from it." if thinned else "")
