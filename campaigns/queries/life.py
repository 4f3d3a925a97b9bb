"""What the log holds about one character, in the same few queries however long it is."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Left

from ..models import Adjustment, Attendance, Campaign, Character, Check, Entry, Session
from ..models.kinds import Kind, kinds_where
from .versions import Facts

_EVERYDAY = kinds_where(lambda traits: traits.is_everyday)
ENDINGS = (Session.Outcome.SUCCESS, Session.Outcome.FAILURE)
NOTES_READ = 400  # characters, from the start of a session's notes


@dataclass
class Outing:
    """A session that the character played in, or that ended its adventure while it was away."""

    session: Session
    own: Attendance | None = None
    companions: list[Attendance] = field(default_factory=list)
    check: Check | None = None
    left_out: bool = False
    notes: str = ""  # only their opening
    carries_on: bool = False  # the adventure of the outing before


@dataclass(frozen=True)
class LifeFacts:
    outings: list[Outing]  # the earliest first
    adjustments: list[Adjustment]
    downtime: list[Entry]
    # The powers and abilities that were chosen on reaching each level.
    picks: dict[int, list[str]] = field(default_factory=dict)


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
        _picks_by_level(character),
    )


def _picks_by_level(character: Character) -> dict[int, list[str]]:
    if character.level == 1:
        return {}
    changes = character.changes.filter(kind=Kind.CHARACTER_LEVEL, undone=False).order_by("id")
    return {
        after["level"]: [slug for slug in _talents(after) if slug not in _talents(before)]
        for before, after in changes.values_list("before", "after")
        if isinstance(after.get("level"), int)
    }


def _talents(facts: Facts) -> list[str]:
    """Return the picks in a change, whose values can be anything if it was imported."""
    lists = (facts.get(name) for name in ("powers", "abilities"))
    return [str(slug) for picks in lists if isinstance(picks, list) for slug in picks]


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
    left_out = Session.left_out.through.objects.filter(session=OuterRef("pk"), character=character)
    told = newest_first.annotate(opening=Left("notes", NOTES_READ), was_left_out=Exists(left_out))

    outings = []
    for session in told.defer("notes", "plan_notes"):
        check = checks.get(session.pk)
        outing = Outing(session, check=check, left_out=session.was_left_out, notes=session.opening)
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
