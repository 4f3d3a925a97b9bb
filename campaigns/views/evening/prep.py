"""The stage's Prep tab. Its forms are sent to `views.plans` and `views.journal`."""

from ...forms.plans import SceneForm
from ...models import Campaign
from ...models.counters import Counter
from ...queries.journal import entries
from ...queries.prep import pinned_entries, prep_for, scene_with
from ..panels import Context, Panel, Screen
from .whereabouts import tonight_address

NEW_SCENE = "new"  # `?scene=` picks the scene whose form is open, by its uid or by this
MOST_OFFERED = 100  # entries to pin. Older ones are pinned from the journal.


def prep_tab(campaign: Campaign, scene: str = "") -> str:
    """Return the address of Tonight, open at the prep."""
    return tonight_address(campaign, stage="prep", scene=scene)


def _present(screen: Screen) -> Context:
    evening = screen.evening
    if evening is None or not evening.viewer.is_referee:
        return {}
    viewer, prep = evening.viewer, prep_for(evening)
    context: Context = {"prep": prep, "pinned": list(pinned_entries(viewer))}
    if not viewer.can_run:
        return context
    picked = screen.query.get("scene", "")
    edited = scene_with(evening.campaign, picked)
    is_adding = picked == NEW_SCENE and prep.session is not None
    return context | {
        "edited_scene": edited,
        "is_adding_scene": is_adding,
        "scene_form": SceneForm(None, edited) if edited or is_adding else None,
        "unpinned": entries(viewer).filter(pinned=False).values("uid", "title")[:MOST_OFFERED],
    }


PREP = Panel("prep", "prep/prep.html", _present, follows=Counter.PREP, reads=("scene",))
PANELS = (PREP,)
