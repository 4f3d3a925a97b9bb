import datetime
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from ..models import Campaign, Scene, Session
from .versions import Facts

# A game can run past midnight, or be written up the morning after.
A_DAY = datetime.timedelta(days=1)
SCENE_FIELDS = ("title", "wins", "loses", "runs", "stays_out")


def planned(campaign: Campaign) -> QuerySet[Session]:
    """The soonest first."""
    return campaign.sessions.filter(state=Session.State.PLANNED).order_by("starts", "id")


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
    """Every session that was ever given a time, the latest first."""
    return campaign.sessions.exclude(starts=None).order_by("-starts")


def plan_facts(session: Session) -> Facts:
    return {"starts": session.starts, "title": session.title, "notes": session.notes}


def scene_facts(scene: Scene) -> Facts:
    return {name: getattr(scene, name) for name in SCENE_FIELDS}
