from rules.engine.refusal import Refusal

from ..models import Person, Session
from ..models.kinds import Kind
from ..queries.recaps import recap_facts, recap_version
from ..queries.sessions import story
from ..queries.versions import Version, merge
from .edits import update
from .writing import in_campaign


def save_recap(person: Person, session: Session, text: str, seen: Version | None = None) -> str:
    """Return the stored recap, once this Markdown has replaced it. Empty means the automatic one.

    `seen` is the `recap_version` that the editor was drawn from.
    """
    with in_campaign(person, session.campaign, referee=True) as (writer, viewer):
        stored = story(viewer.campaign).filter(pk=session.pk).first()
        if stored is None:
            raise Refusal("That session hasn't been played, so it has no recap.")
        merged: str = merge(seen, {"recap": text}, {"recap": stored.recap})["recap"]
        if merged != text or not (text or stored.recap):  # nothing was changed in this editor
            return merged
        written_from = (seen or recap_version(stored, recap_facts(stored))).get("facts")
        update(stored, {"recap": text})
        summary = "Edited a session's recap" if text else "Went back to a session's automatic recap"
        writer.record(Kind.SESSION_RECAP, summary, session=stored, after={"facts": written_from})
        return text
