"""What referees have shown to the table."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from ..models import Campaign, Showing
from .evening import AN_EVENING

# An entry that has since been deleted or made secret can't be opened again.
STILL_PUBLIC = Q(entry=None) | Q(entry__secret=False, entry__deleted=None)


def showings(campaign: Campaign) -> QuerySet[Showing]:
    """Return those that can still be opened, the newest first."""
    found = campaign.showings.filter(STILL_PUBLIC).select_related("entry", "picture")
    return found.defer("picture__jpeg").order_by("-id")


def on_show(campaign: Campaign, table: int) -> Showing | None:
    """Return what this table was shown last, unless that has ended or was on another evening."""
    tonight = campaign.showings.filter(table=table, created__gt=timezone.now() - AN_EVENING)
    return showings(campaign).filter(pk__in=tonight.order_by("-id")[:1], ended=False).first()
