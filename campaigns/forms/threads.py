"""The unfinished adventures that a session form offers, each with its party so far."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django import forms

from ..models import Character, Session
from ..queries.lineup import Replies
from ..queries.roster import Roster
from ..queries.sessions import earlier_party, is_whole_adventure, left_out_so_far
from .base import Form, Ticks
from .seats import SeatRow


@dataclass(frozen=True)
class Thread:
    """An unfinished adventure that this session could carry on."""

    uid: str
    name: str
    party: list[Character]
    form: Form
    # What choosing it does to the list: each row's key, and its new pick or "" to take it off.
    picks: dict[str, str] = field(default_factory=dict)

    @property
    def picks_as_json(self) -> str:
        return json.dumps(self.picks)

    @property
    def left_out(self) -> forms.BoundField:
        """Return the ticks for who is left out of this adventure.

        Each adventure has its own, since one character may be on several.
        """
        return self.form[f"left_out-{self.uid}"]


def add_threads(form: Form, roster: Roster, session: Session | None, *, past: bool) -> list[Thread]:
    """Return the adventures on offer to this session, and give the form their ticks."""
    elsewhere = {each.adventure_id for each in roster.calendar.tonight if each != session}
    parties = {
        adventure: [c for c in roster.characters if adventure.pk in c.unfinished]
        for adventure in roster.adventures.values()
        if not past and adventure.pk not in elsewhere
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


def offer_parties(threads: Sequence[Thread], rows: Sequence[SeatRow], replies: Replies) -> None:
    """Make each adventure select its party, in place of whoever the form had only guessed at.

    Answers to a plan count for more than a party does, and anyone else added by hand stays.
    """
    adventurers = {character.player_id for thread in threads for character in thread.party}
    for thread in threads:
        left_out: Collection[str] = thread.left_out.initial
        for row in rows:
            player = row.player.pk
            own = [c.uid for c in thread.party if c.player_id == player and c.uid not in left_out]
            is_a_guess = player in adventurers or row["plays"].initial
            if own and not replies.rules_out(player):
                thread.picks[row.key] = row.likely_pick_of(own) or row.likely_pick
            elif is_a_guess and not own and player not in replies.seated:
                thread.picks[row.key] = ""
