"""What referees have shown to the table."""

import datetime
from functools import lru_cache

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from ..models import Campaign, Showing
from ..models.counters import Counter
from .evening import AN_EVENING

# An entry that has since been deleted or made secret can't be opened again.
STILL_PUBLIC = Q(entry=None) | Q(entry__secret=False, entry__deleted=None)


def showings(campaign: Campaign) -> QuerySet[Showing]:
    """Return the showings that can still be opened, the newest first."""
    found = campaign.showings.filter(STILL_PUBLIC).select_related("entry", "picture")
    return found.defer("picture__jpeg").order_by("-id")


def on_show(campaign: Campaign, table: int) -> Showing | None:
    """Return what this table was shown last, unless that has ended or was on another evening."""
    tonight = campaign.showings.filter(table=table, created__gt=timezone.now() - AN_EVENING)
    return showings(campaign).filter(pk__in=tonight.order_by("-id")[:1], ended=False).first()


def is_anything_on_show(campaign: Campaign) -> bool:
    """Return whether any table is being shown something. Pages can ask this without a query."""
    if Counter.SHOWN not in campaign.counters:
        return False
    # An undo moves the second of these.
    moment = campaign.counters[Counter.SHOWN], campaign.counters.get(Counter.SCREEN)
    since = _on_show_since(campaign.uid, moment)
    return since is not None and since > timezone.now() - AN_EVENING


@lru_cache(maxsize=1024)
def _on_show_since(campaign_uid: str, moment: object) -> datetime.datetime | None:
    """Return when the latest of the things still on show was shown, if there is one.

    The answer is remembered until `moment` changes.
    """
    every = Showing.objects.filter(campaign__uid=campaign_uid)
    each_tables_last = every.values("table").annotate(last=Max("id")).values("last")
    standing = every.filter(STILL_PUBLIC, pk__in=each_tables_last, ended=False)
    return standing.order_by("created").values_list("created", flat=True).last()
