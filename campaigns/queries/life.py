"""What the log holds about one character, in the same few queries however long it is."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from django.db.models import Q

from ..models import Adjustment, Attendance, Campaign, Character, Check, Entry, Session
from ..models.kinds import kinds_where

_EVERYDAY = kinds_where(lambda traits: traits.is_everyday)
ENDINGS = (Session.Outcome.SUCCESS, Session.Outcome.FAILURE)


@dataclass
class Outing:
    """A session that the character played in, or that ended its adventure while it was away."""

    session: Session
    own: Attendance | None = None
    companions: list[Attendance] = field(default_factory=list)
    check: Check | None = None
    left_out: bool = False
    carries_on: bool = False  # the adventure of the outing before


@dataclass(frozen=True)
class LifeFacts:
    outings: list[Outing]  # the earliest first
    adjustments: list[Adjustment]
    downtime: list[Entry]


def last_notable_change(campaign: Campaign) -> str:
    """Return the uid of the campaign's latest change that was not an everyday one."""
    latest = campaign.changes.exclude(kind__in=_EVERYDAY).order_by("-id")
    return latest.values_list("uid", flat=True).first() or ""


def life_facts(character: Character, latest: int | None = None) -> LifeFacts:
    """Return the facts of a life, with all of its outings or only that many of the `latest`."""
    if character.player_id is None:
        return LifeFacts([], [], [])
    adjustments = character.adjustments.select_related("after", "player")
    downtime = character.entries.filter(kind=Entry.Kind.DOWNTIME, secret=False, deleted=None)
    return LifeFacts(
        _outings(character, latest),
        list(adjustments),
        list(downtime.select_related("session").order_by("id")),
    )


def _outings(character: Character, latest: int | None) -> list[Outing]:
    played = character.attendance.filter(session__state__in=Session.NUMBERED)
    ended_its_adventure = Q(
        adventure__in=played.values("session__adventure"),
        state=Session.State.CLOSED,
        outcome__in=ENDINGS,
    )
    sessions = Session.objects.filter(Q(pk__in=played.values("session")) | ended_its_adventure)
    newest_first = sessions.order_by("-position", "-id")[:latest]
    ids = newest_first.values("pk")

    casts = defaultdict(list)
    cast = Attendance.objects.filter(session__in=ids).select_related("character")
    for row in cast.only("session", "level", "irregular", "fate", "character__name"):
        casts[row.session_id].append(row)
    checks = {check.session_id: check for check in character.checks.filter(session__in=ids)}
    left_out = set(sessions.filter(left_out=character).values_list("pk", flat=True))

    outings = []
    for session in newest_first.defer("notes", "plan_notes"):
        outing = Outing(session, check=checks.get(session.pk), left_out=session.pk in left_out)
        for row in casts[session.pk]:
            if row.character_id == character.pk:
                outing.own = row
            else:
                outing.companions.append(row)
        outings.append(outing)
    outings.reverse()
    for earlier, later in pairwise(outings):
        later.carries_on = later.session.adventure_id == earlier.session.adventure_id
    return outings
