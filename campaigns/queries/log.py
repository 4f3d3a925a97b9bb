"""A campaign's log as the fold takes it: tuples, which load many times faster than models."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Q, QuerySet

from rules.engine import fold
from rules.engine.house_rules import SESSIONS_ATTENDED

from ..models import Adjustment, Attendance, Campaign, Check, Session


def sessions_from(campaign: Campaign, first: Session | None) -> QuerySet[Session]:
    """Return the sessions of every state from this one on, or else all, in the log's order."""
    sessions = campaign.sessions.order_by("position", "id")
    if first is None:
        return sessions
    later = sessions.filter(position__gte=first.position)
    return later.exclude(position=first.position, id__lt=first.pk)


def holding(link: str, campaign: Campaign, first: Session | None) -> Q:
    """Return a filter for the rows whose link of this name leads to one of `sessions_from`."""
    if first is None:
        return Q((f"{link}__campaign", campaign))
    return Q((f"{link}__in", sessions_from(campaign, first)))


def log_entries(
    campaign: Campaign, first: Session | None = None
) -> Iterator[fold.Session | fold.Adjustment]:
    """Yield the whole log or, with `first`, that session and all that follows it."""
    sessions, inside = sessions_from(campaign, first), holding("session", campaign, first)
    played = defaultdict(list)
    for session, character, player, level, fate in (
        Attendance.objects.filter(inside)
        .order_by()
        .values_list("session_id", "character_id", "player_id", "level", "fate")
    ):
        played[session].append(fold.Played(character, player, level, fate))

    verdicts = defaultdict(list)
    for session, character, broke, rest, quirk in (
        Check.objects.filter(inside)
        .exclude(state=Check.State.OWED)
        .values_list("session_id", "character_id", "broke", "rest", "quirk")
    ):
        verdicts[session].append(fold.Verdict(character, rest if broke else 0, quirk))

    left_out = defaultdict(set)
    for session, character in sessions.filter(left_out__isnull=False).values_list("id", "left_out"):
        left_out[session].add(character)

    adjustments = defaultdict(list)
    made = Adjustment.objects.filter(after__in=sessions) if first else campaign.adjustments.all()
    for row in made.values_list("after_id", *fold.Adjustment._fields):
        adjustments[row[0]].append(fold.Adjustment._make(row[1:]))

    yield from adjustments[None]
    for session, adventure, state, outcome, same_evening, rest_counts in sessions.values_list(
        "id", "adventure_id", "state", "outcome", "same_evening", "house_rules__rest_counts"
    ):
        if state == Session.State.CLOSED:
            yield fold.Session(
                session,
                adventure,
                outcome,
                tuple(played[session]),
                tuple(verdicts[session]),
                frozenset(left_out[session]),
                same_evening,
                rest_counts == SESSIONS_ATTENDED,
            )
        yield from adjustments[session]
