"""Ending a session from the table, where its party is whoever is stored at that moment."""

from rules.engine.refusal import Refusal

from ..models import Fight, Person, Session
from ..queries.sessions import session_facts
from ..queries.versions import Facts, Version, merge
from . import fights
from .attendance import Part
from .one_use import repeat_gives_first_result
from .sessions import SessionEntry, end_session
from .writing import in_campaign


@repeat_gives_first_result
def end_as_it_stands(
    person: Person,
    session: Session,
    outcome: str,
    typed: Facts | None = None,
    *,
    seen: Version | None = None,
) -> Session:
    """Return the session, ended. `typed` may hold its `title`, `notes` and `left_out`.

    A fight at its table ends with the adventure, and otherwise waits for next time.
    """
    with in_campaign(person, session.campaign, referee=True) as (_, viewer):
        campaign = viewer.campaign
        session = campaign.sessions.get(pk=session.pk)
        if not session.is_live:
            raise Refusal(f"{session.label} is no longer running. Correct it from its page.")
        stored = session_facts(session)
        facts = merge(seen, typed or {}, stored)
        fight = campaign.fights.filter(state=Fight.State.LIVE, table=session.table).first()
        if fight and outcome != Session.Outcome.CONTINUES:
            fights.end(person, fight)
        rows = session.attendance.select_related("player", "character")
        entry = SessionEntry(
            [Part(row.player, row.character, row.fate) for row in rows],
            outcome,
            date=session.date,
            put_back=stored["left_out"],
            **{name: facts[name] for name in ("title", "notes", "left_out")},
            **{name: stored[name] for name in ("same_evening", "adventure")},
        )
        return end_session(person, campaign, entry, session=session)
