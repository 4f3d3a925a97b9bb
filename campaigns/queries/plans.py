import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from ..models import Answer, Campaign, Player, Scene, Session
from ..models.compiled import compiled
from ..models.plans import Series
from .versions import Facts

# A game can run past midnight, or be written up the morning after.
A_DAY = datetime.timedelta(days=1)
SCENE_FIELDS = ("title", "wins", "loses", "runs", "stays_out")
DATES_AHEAD = 4  # how many dates of a series are planned at a time


@dataclass(frozen=True)
class Seating:
    """The players who said yes to a plan, in the order in which they did."""

    seated: list[Answer]
    waiting: list[Answer]


def seating(plan: Session) -> Seating:
    return seatings([plan])[plan.pk]


def seatings(plans: Iterable[Session]) -> dict[int, Seating]:
    """Return each plan's seating. It is never stored, so a freed seat passes on by itself."""
    caps = {plan.pk: plan.seat_cap for plan in plans}
    found = {plan: Seating([], []) for plan in caps}
    for answer in _yeses().filter(session__in=caps).select_related("player"):
        line, cap = found[answer.session_id], caps[answer.session_id]
        (line.waiting if cap and len(line.seated) >= cap else line.seated).append(answer)
    return found


def _yeses() -> QuerySet[Answer]:
    """Return the answers of yes, in their order in line.

    Someone who has left, or now only watches, holds no seat.
    """
    yeses = Answer.objects.filter(reply=Answer.Reply.YES, player__left=None)
    return yeses.exclude(player__role=Player.Role.SPECTATOR).order_by("place_in_line", "id")


def running_series(campaign: Campaign) -> QuerySet[Series]:
    return campaign.series.exclude(weeks=Series.Rhythm.NEVER).order_by("id")


def planned(campaign: Campaign) -> QuerySet[Session]:
    """Return the planned sessions, the soonest first."""
    return campaign.sessions.filter(state=Session.State.PLANNED).order_by("starts", "id")


@compiled
def plans_without_notes(campaign: Campaign) -> QuerySet[Session]:
    plans = Session.objects.filter(campaign=campaign, state=Session.State.PLANNED)
    return plans.order_by("starts", "id").defer("notes")


def coming_up(campaign: Campaign) -> QuerySet[Session]:
    return planned(campaign).filter(starts__gte=timezone.now() - A_DAY).select_related("series")


def has_run_out_of_dates(campaign: Campaign) -> bool:
    """Return whether all of some series' dates have passed, with nothing logged to renew them."""
    to_come = planned(campaign).filter(series=OuterRef("pk"), starts__gt=timezone.now())
    return running_series(campaign).filter(~Exists(to_come)).exists()


def next_plan(plans: Iterable[Session]) -> Session | None:
    """Return the first of these that is still to be played, and not one long past."""
    now = timezone.now()
    return next((plan for plan in plans if plan.starts and plan.starts >= now - A_DAY), None)


def tonights_plan(campaign: Campaign) -> Session | None:
    """Return the plan nearest to now, if it is within a day."""
    now = timezone.now()
    near = planned(campaign).filter(starts__range=(now - A_DAY, now + A_DAY))
    return min(near, key=lambda plan: abs((plan.starts or now) - now), default=None)


def nearest_plans(campaign: Campaign) -> list[Session]:
    """Return the latest plan that was never played, and the next one to come."""
    now, plans = timezone.now(), planned(campaign)
    nearest = plans.filter(starts__lt=now).last(), plans.filter(starts__gte=now).first()
    return [plan for plan in nearest if plan]


def scheduled(campaign: Campaign) -> QuerySet[Session]:
    """Return every session that was ever given a time, the latest first."""
    return campaign.sessions.exclude(starts=None).order_by("-starts")


def plan_facts(session: Session) -> Facts:
    facts = {name: getattr(session, name) for name in ("starts", "title", "notes", "seat_cap")}
    return facts | {"repeat": session.series.weeks if session.series else 0}


def scene_facts(scene: Scene) -> Facts:
    return {name: getattr(scene, name) for name in SCENE_FIELDS}
