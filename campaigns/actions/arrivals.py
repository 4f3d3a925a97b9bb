"""What an import has stored out of sight, and erasing it when the import is given up."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

from rules.engine.refusal import Refusal

from ..models import Arrival, Campaign, Change, Person
from ..queries.records import SECTIONS
from .turns import short_turn

ROWS_IN_A_TURN = 200


def check_still_wanted(arrivals: list[Arrival]) -> None:
    """Refuse to go on if these arrivals have been given up.

    Call it inside a transaction, whose lock keeps them from being given up until it ends.
    """
    wanted = Arrival.objects.filter(pk__in=[each.pk for each in arrivals], upload__isnull=False)
    if len(wanted.select_for_update()) < len(arrivals):
        raise Refusal("The import was stopped, so nothing was added.")


@contextmanager
def turn_for(arrival: Arrival) -> Iterator[None]:
    with short_turn():
        check_still_wanted([arrival])
        yield


def abandon(arrivals: list[Arrival]) -> None:
    """Give up these arrivals and erase them, other than any that have been handed over."""
    own = Arrival.objects.filter(pk__in=[each.pk for each in arrivals])
    own.update(upload=None)
    _erase(own)


def clear_arrivals() -> None:
    """Erase all that has been given up. If this is cut short, the next call carries on."""
    _erase(Arrival.objects.filter(upload=None))


def _erase(arrivals: QuerySet[Arrival]) -> None:
    for arrival in arrivals.select_related("campaign", "keeper"):
        if arrival.campaign:
            _erase_campaign(arrival.campaign)
        elif arrival.keeper:
            _erase_keeper(arrival.keeper)


def _erase_campaign(campaign: Campaign) -> None:
    for section in SECTIONS.values():
        for link in section.late_links:
            section.rows_of(campaign).exclude(**{link: None}).update(**{link: None})
    for section in reversed(SECTIONS.values()):
        _delete_in_turns(section.rows_of(campaign))


def _erase_keeper(keeper: Person) -> None:
    _delete_in_turns(Change.objects.filter(person=keeper))
    _delete_in_turns(keeper.characters.all())
    keeper.delete()


def _delete_in_turns(rows: QuerySet[Any]) -> None:
    keys = list(rows.values_list("pk", flat=True))
    for start in range(0, len(keys), ROWS_IN_A_TURN):
        with short_turn():
            rows.model._default_manager.filter(pk__in=keys[start : start + ROWS_IN_A_TURN]).delete()
