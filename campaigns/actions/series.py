"""Plans that repeat. Called from `plans` and `sessions`, under the campaign's lock.

Each date of a series is an ordinary plan, so it can be answered, moved or cancelled by itself.
Reading a page never writes, so more dates are added whenever a session starts or is cancelled.
"""

import itertools

from django.db.models import QuerySet
from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Campaign, Session
from ..models.base import MAX_SESSIONS
from ..models.plans import Series
from ..queries.plans import DATES_AHEAD, running_series
from ..queries.versions import Facts
from . import positions
from .edits import changed, insert, update

SHARED_FACTS = ("title", "notes", "seat_cap")


def begin(plan: Session, weeks: int) -> None:
    """Make this plan repeat, at its hour in the current time zone."""
    if plan.starts is None:
        raise Refusal("Give it a date and a time, for it to repeat from.", "starts")
    anchor = {"starts": plan.starts, "zone": timezone.get_current_timezone_name(), **_shared(plan)}
    if stopped := plan.series:
        # A second series would plan again the dates that the first one still has.
        update(stopped, anchor | {"first_week": plan.series_week, "weeks": weeks})
        change_rhythm(plan, weeks)
        return
    series = Series(campaign=plan.campaign, weeks=weeks, **anchor)
    update(plan, {"series": insert(series), "series_week": 0})
    _add_dates(series)


def pass_on(plan: Session, changes: Facts) -> None:
    """Make the changes that were just made to this date to the later ones too."""
    series, shared = plan.running_series, {n: changes[n] for n in SHARED_FACTS if n in changes}
    assert series
    if "starts" in changes:
        zone = timezone.get_current_timezone_name()
        update(series, {"starts": plan.starts, "first_week": plan.series_week, "zone": zone})
    update(series, shared)
    for later in _later_dates(plan):
        moved = {"starts": series.date_in(later.series_week)} if "starts" in changes else {}
        update(later, shared | moved)


def differences(plan: Session) -> Facts:
    """Return what is special about this date, if it is one of a series."""
    if (series := plan.running_series) is None:
        return {}
    usual = _shared(series) | {"starts": series.date_in(plan.series_week)}
    _, special = changed(usual, _shared(plan) | {"starts": plan.starts})
    return special


def change_rhythm(plan: Session, weeks: int) -> None:
    """Count from this date, and cancel the later ones that no longer fit. With 0, none does."""
    series, week = plan.running_series, plan.series_week
    assert series
    update(series, {"weeks": weeks, "starts": series.date_in(week), "first_week": week})
    for later in _later_dates(plan):
        if not weeks or (later.series_week - week) % weeks:
            # It leaves the series, so that its week is free if the rhythm changes back.
            update(later, {"state": Session.State.CANCELLED, "series": None, "series_week": 0})
    if weeks:
        _add_dates(series)


def keep_planned(campaign: Campaign) -> None:
    """Give each of the campaign's series its next few dates."""
    for series in running_series(campaign):
        _add_dates(series)


def _add_dates(series: Series) -> None:
    campaign, now = series.campaign, timezone.now()
    states = dict(series.sessions.values_list("series_week", "state"))
    rounds_past = max((now - series.starts).days // (7 * series.weeks), 0)
    weeks = itertools.count(series.first_week + rounds_past * series.weeks, series.weeks)
    open_weeks = (
        week
        for week in weeks
        if series.date_in(week) > now
        and states.get(week, Session.State.PLANNED) == Session.State.PLANNED
    )
    for week in itertools.islice(open_weeks, DATES_AHEAD):
        # A full campaign gets no more dates, and can still log tonight's game.
        if week not in states and campaign.sessions.count() < MAX_SESSIONS:
            date = Session(
                campaign=campaign,
                adventure=campaign.adventures.create(),
                state=Session.State.PLANNED,
                position=positions.at_the_end(campaign),
                starts=series.date_in(week),
                series=series,
                series_week=week,
                **_shared(series),
            )
            insert(date)


def _later_dates(plan: Session) -> QuerySet[Session]:
    """Return the dates after this one that were never started, whether or not they are off."""
    later = Session.objects.filter(series=plan.series, series_week__gt=plan.series_week)
    return later.filter(attendance=None).order_by("series_week")


def _shared(source: Session | Series) -> Facts:
    return {name: getattr(source, name) for name in SHARED_FACTS}
