"""The house rules as they stood on an earlier day."""

import datetime
from dataclasses import asdict

from django.utils import timezone

from rules.engine.house_rules import HouseRules

from ..models import Campaign, Session
from ..models.kinds import Kind
from .sessions import closed_before


def rules_on(campaign: Campaign, date: datetime.date | None, position: float) -> HouseRules:
    """Return the rules for a session played on this date, at this place in the log.

    The session before it is the best witness, since a group's rules may be older than their
    entry here. Changes that were undone count as never made.
    """
    before = closed_before(campaign, position)
    if date is None:
        first = campaign.sessions.filter(state=Session.State.CLOSED).order_by("position").first()
        return (before or first or campaign).rules
    changes = campaign.changes.filter(kind=Kind.CAMPAIGN_SETTINGS, undone=False).order_by("id")
    if before:
        rules = asdict(before.rules)
        since = before.date or timezone.localdate(before.created)
        for change in changes.filter(created__date__range=(since, date)):
            rules |= change.after
    else:
        rules = asdict(campaign.rules)
        for change in changes.filter(created__date__gt=date).reverse():
            rules |= change.before
    return HouseRules.of(rules)
