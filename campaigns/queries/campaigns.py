from collections.abc import Iterable
from dataclasses import asdict

from django.db.models import QuerySet

from ..models import Campaign, Person, Player
from .versions import Facts


def revisions(uids: Iterable[str]) -> dict[str, int]:
    return dict(Campaign.objects.filter(uid__in=uids).values_list("uid", "revision"))


def seats_of(person: Person | None) -> list[Player]:
    """The campaign that changed last comes first, and the sample last."""
    if person is None:
        return []
    seats = person.seats.select_related("campaign")
    return list(seats.order_by("campaign__is_sample", "-campaign__changed", "id"))


def players(campaign: Campaign) -> list[Player]:
    return sorted(campaign.players.all(), key=lambda player: player.name.casefold())


def is_removable(player: Player) -> bool:
    in_log = player.attendance.exists() or player.characters.filter(checks__isnull=False).exists()
    return not (player.is_referee or in_log)


def players_with_holders(campaign: Campaign) -> QuerySet[Player]:
    return campaign.players.prefetch_related("holders__user").order_by("id")


def settings_facts(campaign: Campaign) -> Facts:
    return {
        "name": campaign.name,
        "kind": campaign.kind,
        "earlier_sessions": campaign.earlier_sessions,
        "quirk_table": list(campaign.quirks),
    } | asdict(campaign.rules)
