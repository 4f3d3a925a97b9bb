"""Changing a campaign's packs. A change that moves anyone's numbers must first be agreed to."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rules.engine.house_rules import HouseRules
from rules.engine.packs.editing import Packs, Workshop
from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Upload
from ..models.kinds import Kind
from ..queries.pack_extras import Extras, settings_with
from ..queries.rule_changes import (
    Proposal,
    propose,
    propose_packs,
    propose_removal,
    workshop_of,
)
from .campaigns import change_settings
from .edits import update
from .monsters import save_monster
from .pack_versions import store_packs
from .refitting import refit
from .tables import save_table
from .writing import Writer, in_campaign


class NotYetAgreed(Refusal):
    """A change of rules that the referee must agree to first.

    Send `proposal.digest` as `accept` to go ahead.
    """

    def __init__(self, proposal: Proposal) -> None:
        super().__init__("Nothing is saved yet: see what this would change, and then agree to it.")
        self.proposal = proposal


@dataclass(frozen=True)
class Offer:
    """The contents of a pack file, which a campaign may import."""

    packs: Packs  # with the file's own last
    extras: Extras = field(default_factory=Extras)


def edit_own_rules(
    person: Person, campaign: Campaign, edit: Callable[[Workshop], str], *, accept: str = ""
) -> str:
    """Change the campaign's own pack, and return a summary of the change.

    `edit` is given the pack as it stands under the lock, and returns that summary.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        summary = edit(workshop := workshop_of(viewer.campaign))
        proposal = propose(viewer.campaign, workshop.packs())
        if proposal.rulebook != viewer.campaign.rulebook:
            adopt(writer, viewer.campaign, proposal, accept)
            writer.record(Kind.RULES_EDIT, summary)
        return summary


def import_pack(
    person: Person,
    campaign: Campaign,
    offer: Offer,
    *,
    accept: str = "",
    upload: Upload | None = None,
) -> None:
    """Add a file's packs to the campaign.

    The file's monsters and tables become the campaign's own, in place of any of the same name.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        campaign, extras = viewer.campaign, offer.extras
        adopt(writer, campaign, proposal_for(campaign, offer), accept)
        if settings := settings_with(campaign, extras):
            change_settings(person, campaign, settings)
        _save_by_name(person, campaign, extras)
        if upload:
            Upload.objects.filter(pk=upload.pk).update(done=True, content=b"")
        writer.record(Kind.RULES_EDIT, f"Imported the pack “{offer.packs[-1].name}”")


def proposal_for(campaign: Campaign, offer: Offer) -> Proposal:
    rules = HouseRules.of(campaign.house_rules | offer.extras.house_rules)
    rules.check()
    # A pack with no rules in it would only take up a place, unless it is all that the file holds.
    *included, last = offer.packs
    replaces = any(pack.id == last.id for pack in campaign.rulebook.packs)
    is_kept = last.has_rules or replaces or not (offer.extras or included)
    return propose_packs(campaign, included, last if is_kept else None, rules)


def _save_by_name(person: Person, campaign: Campaign, extras: Extras) -> None:
    monsters = {own.name.casefold(): own for own in campaign.monsters.filter(deleted=None)}
    for facts in extras.monsters:
        save_monster(person, campaign, facts, own=monsters.pop(facts["name"].casefold(), None))
    tables = {own.name.casefold(): own for own in campaign.tables.all()}
    for facts in extras.tables:
        save_table(person, campaign, facts, table=tables.pop(facts["name"].casefold(), None))


def remove_pack(person: Person, campaign: Campaign, pack_id: str, *, accept: str = "") -> str:
    """Return what was done, in words. A pack that is in use is retired instead."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        proposal = propose_removal(viewer.campaign, pack_id)
        [name] = [pack.name for pack in viewer.campaign.rulebook.packs if pack.id == pack_id]
        adopt(writer, viewer.campaign, proposal, accept)
        stays = any(pack.id == pack_id for pack in proposal.rulebook.packs)
        summary = f"{'Retired' if stays else 'Removed'} the pack “{name}”"
        writer.record(Kind.RULES_EDIT, summary)
        return summary


def adopt(writer: Writer, campaign: Campaign, proposal: Proposal, accept: str) -> None:
    """Make the proposal the campaign's rules, inside an action that then records why."""
    if proposal.digest not in ("", accept):
        raise NotYetAgreed(proposal)
    for move in proposal.touched:
        refit(writer, move.character, move)
    update(campaign, {"packs": store_packs(proposal.rulebook.packs)})
    if not campaign.pack_id:  # It is made from the name, so it must be fixed before that changes.
        Campaign.objects.filter(pk=campaign.pk).update(pack_id=campaign.own_pack_id)
