"""Notes that are typed into the feed."""

from rules.engine.refusal import Refusal

from ..models import Campaign, Note, Person, Session
from ..models.kinds import Kind
from ..models.notes import MAX_NOTE
from .edits import update
from .one_use import repeat_gives_first_result
from .writing import in_campaign


@repeat_gives_first_result
def write_note(
    person: Person,
    campaign: Campaign,
    text: str,
    *,
    secret: bool = False,
    session: Session | None = None,
) -> Note:
    """Return the note. Its change holds none of its words, so that undoing it takes them back."""
    with in_campaign(person, campaign, referee=secret) as (writer, viewer):
        writer, text = writer.at(session), text.strip()
        if not text:
            raise Refusal("Type a note.", "text")
        if len(text) > MAX_NOTE:
            message = f"A note can have at most {MAX_NOTE:,} characters. This has {len(text):,}."
            raise Refusal(message, "text")
        note = viewer.campaign.notes.create(
            session=writer.during(), author=writer.name, text=text, secret=secret, withdrawn=True
        )
        update(note, {"withdrawn": False})  # Undo then turns this back, and leaves the row.
        writer.record(Kind.SESSION_NOTE, "Wrote a note", secret=secret, note=note)
        return note
