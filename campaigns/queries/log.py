"""A campaign's log as the fold takes it: tuples, which load many times faster than models."""

from collections import defaultdict
from collections.abc import Iterator

from rules.engine import fold
from rules.engine.house_rules import SESSIONS_ATTENDED

from ..models import Attendance, Campaign, Check, Session


def log_entries(campaign: Campaign) -> Iterator[fold.Session | fold.Adjustment]:
    played = defaultdict(list)
    for session, character, player, level, fate in (
        Attendance.objects.filter(session__campaign=campaign)
        .order_by()
        .values_list("session_id", "character_id", "player_id", "level", "fate")
    ):
        played[session].append(fold.Played(character, player, level, fate))

    verdicts = defaultdict(list)
    for session, character, broke, rest, quirk in (
        Check.objects.filter(session__campaign=campaign)
        .exclude(state=Check.State.OWED)
        .values_list("session_id", "character_id", "broke", "rest", "quirk")
    ):
        verdicts[session].append(fold.Verdict(character, rest if broke else 0, quirk))

    left_out = defaultdict(set)
    for session, character in campaign.sessions.filter(left_out__isnull=False).values_list(
        "id", "left_out"
    ):
        left_out[session].add(character)

    adjustments = defaultdict(list)
    for row in campaign.adjustments.values_list("after_id", *fold.Adjustment._fields):
        adjustments[row[0]].append(fold.Adjustment._make(row[1:]))

    yield from adjustments[None]
    for session, adventure, state, outcome, same_evening, rest_counts in campaign.sessions.order_by(
        "position", "id"
    ).values_list(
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
