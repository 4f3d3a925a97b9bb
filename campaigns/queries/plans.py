from django.db.models import QuerySet

from ..models import Campaign, Scene, Session
from .versions import Facts

SCENE_FIELDS = ("title", "wins", "loses", "runs", "stays_out")


def planned(campaign: Campaign) -> QuerySet[Session]:
    """The soonest first."""
    return campaign.sessions.filter(state=Session.State.PLANNED).order_by("starts", "id")


def scheduled(campaign: Campaign) -> QuerySet[Session]:
    """Every session that was ever given a time, the latest first."""
    return campaign.sessions.exclude(starts=None).order_by("-starts")


def plan_facts(session: Session) -> Facts:
    return {"starts": session.starts, "title": session.title, "notes": session.notes}


def scene_facts(scene: Scene) -> Facts:
    return {name: getattr(scene, name) for name in SCENE_FIELDS}
