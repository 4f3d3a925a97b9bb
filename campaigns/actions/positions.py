"""A session's place in the log.

Order is kept as a position, so that inserting or moving a session changes one fact. Numbers are
derived from it.
"""

import datetime
from itertools import takewhile

from django.db.models import Max

from rules.engine.refusal import Refusal

from ..models import Campaign, Session
from ..queries.sessions import numbered
from .edits import update


def at_the_end(campaign: Campaign) -> float:
    return float(campaign.sessions.aggregate(last=Max("position"))["last"] or 0) + 1


def move(session: Session, number: int | None) -> None:
    """Move a session to this number in the log.

    Adjustments made after it stay where they were in the log.
    """
    leave_evening(session)
    earlier = session.campaign.sessions.filter(
        state__in=Session.NUMBERED, position__lt=session.position
    )
    predecessor = earlier.order_by("position").last()
    for adjustment in session.adjustments.all():
        update(adjustment, {"after": predecessor})
    if session.skipped and (successor := _successor(session)):  # The gap stays where it is too.
        update(successor, {"skipped": successor.skipped + session.skipped})
    update(session, {"skipped": 0})
    position = in_the_past(session.campaign, number, None, moving=session.pk)
    session.refresh_from_db(fields=["position"])  # Making room may have shifted it.
    update(session, {"position": position})
    fill_gap(session, number)


def leave_evening(session: Session) -> Session | None:
    """Take a session out of its evening, because it is leaving its place in the log.

    If it began the evening, the next session now does, and is returned.
    """
    successor = _successor(session)
    if session.same_evening or successor is None or not successor.same_evening:
        return None
    update(successor, {"same_evening": False})
    return successor


def rejoin_evening(session: Session, follower_uid: str) -> None:
    """Take back what `leave_evening` did, if the same session still comes next."""
    if (successor := _successor(session)) and successor.uid == follower_uid:
        update(successor, {"same_evening": True})


def fill_gap(session: Session, number: int | None) -> None:
    """Give a session one of the numbers that an import skipped, so that no others shift."""
    if (successor := _successor(session)) and successor.skipped:
        lowest = _numbers_without(session.campaign, session.pk)[successor.pk] - successor.skipped
        before = max((number or lowest) - lowest, 0)
        update(session, {"skipped": before})
        update(successor, {"skipped": max(successor.skipped - before - 1, 0)})
    elif number and not successor:
        numbers = _numbers_without(session.campaign, 0)
        update(session, {"skipped": max(number - numbers[session.pk], 0)})


def _successor(session: Session) -> Session | None:
    later = session.campaign.sessions.filter(
        state__in=Session.NUMBERED, position__gt=session.position
    )
    return later.order_by("position").first()


def _numbers_without(campaign: Campaign, absent: int) -> dict[int, int]:
    rows = campaign.sessions.exclude(pk=absent).order_by("position", "id")
    return numbered(campaign.earlier_sessions, rows.values_list("id", "state", "skipped"))


def in_the_past(
    campaign: Campaign, number: int | None, date: datetime.date | None, moving: int = 0
) -> float:
    """Return the position that gives this number, or else the one that this date calls for."""
    counted = campaign.sessions.filter(state__in=Session.NUMBERED).exclude(pk=moving)
    others = list(counted.order_by("position").defer("notes", "house_rules"))
    # The past stops at the first session that is being played, even if a later table has ended.
    first, played = campaign.earlier_sessions + 1, list(takewhile(lambda row: row.outcome, others))
    if number is not None:
        numbers = _numbers_without(campaign, moving)
        index = sum(numbers[row.pk] < number for row in played)
        last = numbers[played[-1].pk] + 1 if played else first
        last = max([last, *campaign.sessions.filter(pk=moving).values_list("number", flat=True)])
        if not first <= number <= last:
            raise Refusal(f"Choose a number from {first} to {last}.", "place")
    elif date is not None:
        index = next(
            (i for i, row in enumerate(played) if row.date and row.date > date), len(played)
        )
    else:
        raise Refusal("Give its date, or its number in the log.", "date")
    if index == len(others):
        return at_the_end(campaign)
    upper = others[index].position
    # Deleted sessions keep their positions too, for when they are restored.
    earlier = campaign.sessions.filter(position__lt=upper)
    below = earlier.aggregate(nearest=Max("position"))["nearest"]
    lower = upper - 2 if below is None else float(below)
    if lower < (middle := (lower + upper) / 2) < upper:
        return middle
    # After some fifty insertions at one spot, no float is left between the neighbours.
    for position, session in enumerate(campaign.sessions.order_by("position").only("position"), 1):
        update(session, {"position": float(position)})
    return in_the_past(campaign, number, date, moving)
