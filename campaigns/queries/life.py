"""What the log holds about one character, in the same few queries however long it is."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Left

from ..models import Adjustment, Attendance, Campaign, Change, Character, Check, Entry, Session
from ..models.compiled import compiled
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
    return _last_notable.first(campaign) or ""


@compiled
def _last_notable(campaign: Campaign) -> QuerySet[Change, str]:
    notable = Change.objects.filter(campaign=campaign).exclude(kind__in=_EVERYDAY)
    return notable.order_by("-id").values_list("uid", flat=True)[:1]


def life_facts(character: Character, latest: int | None = None) -> LifeFacts:
    """Return the facts of a life, with all of its outings or only that many of the `latest`."""
    if character.player_id is None:
        return LifeFacts([], [], [])
    return LifeFacts(
        _outings(character, latest),
        _adjustments(character),
        _downtime(character),
        _picks_by_level(character),
    )


@compiled
def _adjustments(character: Character) -> QuerySet[Adjustment]:
    return Adjustment.objects.filter(character=character).select_related("after", "player")


@compiled
def _downtime(character: Character) -> QuerySet[Entry]:
    shown = Entry.objects.filter(kind=Entry.Kind.DOWNTIME, secret=False, deleted=None)
    return shown.filter(character=character).select_related("session").order_by("id")


@compiled
def _levels_taken(character: Character) -> QuerySet[Change, tuple[Facts, Facts]]:
    taken = Change.objects.filter(character=character, kind=Kind.CHARACTER_LEVEL, undone=False)
    return taken.order_by("id").values_list("before", "after")


def _picks_by_level(character: Character) -> dict[int, list[str]]:
    if character.level == 1:
        return {}
    return {
        after["level"]: [slug for slug in _talents(after) if slug not in _talents(before)]
        for before, after in _levels_taken(character)
        if isinstance(after.get("level"), int)
    }


def _talents(facts: Facts) -> list[str]:
    """Return the picks in a change, whose values can be anything if it was imported."""
    lists = (facts.get(name) for name in ("powers", "abilities"))
    return [str(slug) for picks in lists if isinstance(picks, list) for slug in picks]


@compiled
def _sessions_of(character: Character, *, latest: int | None) -> QuerySet[Any]:
    played = Attendance.objects.filter(character=character, session__state__in=Session.NUMBERED)
    ended_its_adventure = Q(
        adventure__in=played.values("session__adventure"),
        state=Session.State.CLOSED,
        outcome__in=ENDINGS,
    )
    sessions = Session.objects.filter(Q(pk__in=played.values("session")) | ended_its_adventure)
    left_out = Session.left_out.through.objects.filter(session=OuterRef("pk"), character=character)
    told = sessions.annotate(opening=Left("notes", NOTES_READ), was_left_out=Exists(left_out))
    return told.defer("notes", "plan_notes", "recap").order_by("-position", "-id")[:latest]


@compiled
def _casts(sessions: list[int]) -> QuerySet[Attendance]:
    cast = Attendance.objects.filter(session__in=sessions).select_related("character")
    return cast.only("session", "level", "irregular", "fate", "character__name")


@compiled
def _checks(character: Character, sessions: list[int]) -> QuerySet[Check]:
    return Check.objects.filter(character=character, session__in=sessions)


def _outings(character: Character, latest: int | None) -> list[Outing]:
    newest_first = _sessions_of(character, latest=latest)
    ids, casts = [session.pk for session in newest_first], defaultdict(list)
    for row in _casts(ids):
        casts[row.session_id].append(row)
    checks = {check.session_id: check for check in _checks(character, ids)}

    outings = []
    for session in newest_first:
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
