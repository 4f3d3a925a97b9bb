"""What a referee has prepared for the evening."""

from dataclasses import dataclass

from django.db.models import QuerySet

from ..access import Viewer, require
from ..models import Campaign, Entry, Scene, Session
from .evening import Evening
from .journal import entries
from .plans import coming_up, tonights_plan
from .sessions import last_closed


@dataclass(frozen=True)
class Prep:
    session: Session | None  # to which a new scene is added
    notes: str
    scenes: list[Scene]
    earlier: list[Scene]  # from the unfinished adventure's other sessions, the latest first


def prep_for(evening: Evening) -> Prep:
    """Return the prep of the session under way, or else of the coming plan."""
    require(evening.viewer.is_referee)
    campaign = evening.campaign
    session = (
        evening.live or tonights_plan(campaign) or coming_up(campaign).first() or evening.session
    )
    earlier = list(_earlier_scenes(evening).exclude(session=session))
    if session is None:
        return Prep(None, "", [], earlier)
    notes = session.notes if session.is_planned else session.plan_notes
    return Prep(session, notes, list(session.scenes.all()), earlier)


def _earlier_scenes(evening: Evening) -> QuerySet[Scene]:
    """Return the scenes of the adventure that is being played, or that was left to continue."""
    latest = evening.live or evening.session or last_closed(evening.campaign)
    if latest is None or not (latest.is_live or latest.outcome == Session.Outcome.CONTINUES):
        return Scene.objects.none()
    scenes = Scene.objects.filter(
        session__adventure=latest.adventure_id, session__state=Session.State.CLOSED
    )
    return scenes.select_related("session").order_by("-session__position", "id")


def scene_with(campaign: Campaign, uid: str) -> Scene | None:
    """Return the campaign's scene with this uid, which may be any text from an address."""
    scenes = Scene.objects.filter(session__campaign=campaign)
    return scenes.filter(uid=uid).first() if uid.isalnum() else None


def pinned_entries(viewer: Viewer) -> QuerySet[Entry]:
    """Return the pinned entries, in the order in which they were written."""
    require(viewer.is_referee)
    return entries(viewer).filter(pinned=True).order_by("id")
