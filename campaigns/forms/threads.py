"""The unfinished adventures that a session form offers, each with its party so far."""

from dataclasses import dataclass

from django import forms

from ..models import Character, Session
from ..queries.roster import Roster
from ..queries.sessions import earlier_party, is_whole_adventure, left_out_so_far
from .base import Form, Ticks


@dataclass(frozen=True)
class Thread:
    """An unfinished adventure that this session could carry on."""

    uid: str
    name: str
    party: list[Character]
    form: Form

    @property
    def left_out(self) -> forms.BoundField:
        """Each has ticks of its own, since one character may be on several adventures."""
        return self.form[f"left_out-{self.uid}"]


def add_threads(form: Form, roster: Roster, session: Session | None, *, past: bool) -> list[Thread]:
    """Return the adventures on offer to this session, and give the form their ticks."""
    parties = {
        adventure: [c for c in roster.characters if adventure.pk in c.unfinished]
        for adventure in roster.adventures.values()
        if not past
    }
    if session and session.was_closed and not is_whole_adventure(session):
        party = earlier_party(session)
        parties[session.adventure] = [c for c in roster.characters if c.pk in party]
    left_out = left_out_so_far(parties)
    if session:
        left_out[session.adventure_id] = set(form.initial["left_out"])
    for adventure in parties:
        form.fields[f"left_out-{adventure.uid}"] = Ticks(initial=list(left_out[adventure.pk]))
    return [Thread(each.uid, each.name, party, form) for each, party in parties.items()]
