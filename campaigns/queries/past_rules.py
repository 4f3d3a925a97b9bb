"""The house rules as they stood on an earlier day."""

import datetime
from dataclasses import asdict

from django.db.models import Q
from django.utils import timezone

from rules.engine.house_rules import HouseRules

from ..models import Campaign, Session
from ..models.kinds import Kind
from .sessions import closed_before
from .versions import Facts


def rules_on(campaign: Campaign, date: datetime.date | None, position: float) -> HouseRules:
    """Return the rules for a session played on this date, at this place in the log.

    The session before it is the best witness, since a group's rules may be older than their
    entry here. Changes that were undone count as never made.
    """
    before = closed_before(campaign, position)
    if date is None:
        first = campaign.sessions.filter(state=Session.State.CLOSED).order_by("position").first()
        return (before or first or campaign).rules
    changes = _rule_changes(campaign)
    if before:
        rules = asdict(before.rules)
        since = before.date or timezone.localdate(before.created)
        for day, _, after in changes:
            if since <= day <= date:
                rules |= after
    else:
        rules = asdict(campaign.rules)
        for day, earlier, _ in reversed(changes):
            if day > date:
                rules |= earlier
    return HouseRules.of(rules)


def _rule_changes(campaign: Campaign) -> list[tuple[datetime.date, Facts, Facts]]:
    """Return the day of each change of settings that stands, and its values before and after."""
    redone = Q(kind=Kind.UNDO, after__is_redo=True, after__original__kind=Kind.CAMPAIGN_SETTINGS)
    found = []
    standing = campaign.changes.filter(Q(kind=Kind.CAMPAIGN_SETTINGS) | redone, undone=False)
    # The change may be part of another, such as the import of a pack.
    standing = standing.exclude(part_of__undone=True)
    for change in standing.order_by("id"):
        made = change.after.get("original") or {"before": change.before, "after": change.after}
        found.append((timezone.localdate(change.created), made["before"], made["after"]))
    return found
