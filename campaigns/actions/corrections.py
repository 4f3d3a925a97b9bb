"""Trying a change to the log, so as to show what follows from it before it is kept."""

from collections.abc import Callable

from django.db import transaction

from .. import access
from ..models import Campaign, Person
from ..queries.corrections import Snapshot, snapshot
from ..queries.roster import Roster
from .writing import lock_campaign


def rehearse(
    person: Person,
    campaign: Campaign,
    act: Callable[[], object],
    keep: Callable[[Snapshot, Snapshot], bool],
    known: Roster | None = None,
) -> bool:
    """Run `act`, and roll it back unless `keep` approves of the campaign before and after it."""
    with transaction.atomic():
        campaign = access.member(person, lock_campaign(campaign)).campaign
        before = snapshot(campaign, known)
        act()
        campaign.refresh_from_db()
        kept = keep(before, snapshot(campaign))
        transaction.set_rollback(not kept)
        return kept
