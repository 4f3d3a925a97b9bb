from collections.abc import Iterable
from dataclasses import asdict
from typing import NamedTuple

from django.db.models import QuerySet

from ..models import Campaign, Person, Player
from ..models.compiled import compiled
from .versions import Facts


def revisions(uids: Iterable[str]) -> dict[str, int]:
    return dict(Campaign.objects.filter(uid__in=uids).values_list("uid", "revision"))


class Progress(NamedTuple):
    """How far a campaign has come, which is all that its live stream tells."""

    revision: int
    counters: dict[str, int]


def progress_of(uids: Iterable[str]) -> dict[str, Progress]:
    rows = Campaign.objects.filter(uid__in=uids).values_list("uid", "revision", "counters")
    return {uid: Progress(revision, counters) for uid, revision, counters in rows}


def seats_of(person: Person | None) -> list[Player]:
    """Return the person's seats, beginning with the campaign that changed last.

    The sample and archived campaigns come at the end.
    """
    if person is None:
        return []
    seats = person.seats.exclude(campaign__state=Campaign.State.DELETED).select_related("campaign")
    return list(
        seats.order_by("campaign__state", "campaign__is_sample", "-campaign__changed", "id")
    )


def players(campaign: Campaign) -> list[Player]:
    return sorted(_players(campaign), key=lambda player: player.name.casefold())


@compiled
def _players(campaign: Campaign) -> QuerySet[Player]:
    return Player.objects.filter(campaign=campaign)


def deleted_campaigns(person: Person | None) -> list[Campaign]:
    """Return the deleted campaigns that this person can restore."""
    owned = (
        person.seats.filter(role=Player.Role.OWNER, campaign__state=Campaign.State.DELETED)
        if person
        else []
    )
    return [seat.campaign for seat in owned]


def players_with_holders(campaign: Campaign) -> QuerySet[Player]:
    return campaign.players.prefetch_related("holders__user").order_by("id")


def settings_facts(campaign: Campaign) -> Facts:
    return {
        "name": campaign.name,
        "kind": campaign.kind,
        "earlier_sessions": campaign.earlier_sessions,
        "downtime_table": list(campaign.downtime_events),
        "quirk_table": list(campaign.quirks),
    } | asdict(campaign.rules)
