from dataclasses import dataclass

from django.db.models import F, IntegerField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast, Coalesce

from rules.engine.house_rules import DEFAULT_RULES

from ..models import Attendance, Campaign, Check, Session
from .roster import Roster, roster


@dataclass(frozen=True)
class Snapshot:
    """The state of everything that a correction can move."""

    roster: Roster
    numbers: dict[int, int]  # of the sessions that count
    shaken_checks: list[Check]  # rolled, on a level, streak or threshold that the log no longer has
    irregular: list[Attendance]


def snapshot(campaign: Campaign, known: Roster | None = None) -> Snapshot:
    """Return a snapshot of the campaign.

    `known` saves reading the roster again, if it is of the same revision.
    """
    current = known if known and known.calendar.campaign.revision == campaign.revision else None
    rolled = Check.objects.filter(session__campaign=campaign, state=Check.State.ROLLED)
    stored = Cast(KeyTextTransform("sanity_threshold", "session__house_rules"), IntegerField())
    threshold = Coalesce(stored, DEFAULT_RULES.sanity_threshold)
    shaken = rolled.exclude(due_level=F("level"), due_streak=F("streak"), threshold=threshold)
    irregular = Attendance.objects.filter(session__campaign=campaign).exclude(irregular="")
    counted = campaign.sessions.filter(state__in=Session.NUMBERED)
    return Snapshot(
        current or roster(campaign),
        dict(counted.values_list("id", "number")),
        list(shaken.select_related("session", "character")),
        list(irregular.select_related("session", "character")),
    )
