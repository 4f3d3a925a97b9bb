from dataclasses import dataclass

from ..access import Viewer
from ..models import Session
from ..queries import timeline


@dataclass(frozen=True)
class Memorial:
    session: Session | None  # in or after which the character died or retired
    epitaph: str
    can_edit: bool


def memorials(viewer: Viewer) -> dict[str, Memorial]:
    """Return what the board adds to each dead or retired character's row."""
    ends = timeline.ends(viewer.campaign)
    return {
        character.uid: Memorial(
            ends.get(character.pk),
            character.epitaph,
            viewer.can_change_for(character.player_id),
        )
        for character in timeline.fallen(viewer.campaign)
    }
