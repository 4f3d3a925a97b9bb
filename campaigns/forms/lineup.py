"""The session form's list of who came, and the buttons that change it.

Every seat has a row, and those who aren't there are hidden. `session-form.js` shows and hides rows
by itself. Without it, and for any name that needs looking up, the form is sent and drawn again,
with nothing saved.
"""

import itertools
import json
from collections.abc import Sequence

from django import forms

from ..models import Player
from ..queries.matching import simplified
from . import walk_ins
from .base import Form
from .names import is_like, is_same, meant_by
from .party_choice import choose_party
from .seats import SeatRow
from .threads import Thread
from .walk_ins import WalkInRow

BUTTONS = ("add", "add_new", "new_instead", "remove", "select_party", "fell", "second", "back_to")
PLAYED_LATELY = 6  # how many get a chip of their own


class Lineup:
    def __init__(
        self,
        form: Form,
        rows: list[SeatRow],
        seats: Sequence[Player],
        waiting: Sequence[int],
        *,
        past: bool,
    ) -> None:
        """Take all the campaign's `seats`, and the ids of those `waiting` for a place at a plan."""
        self.form, self.rows, self.seats, self.waiting, self.past = form, rows, seats, waiting, past
        self.walk_ins = [WalkInRow(form, key, past=past) for key in walk_ins.keys_sent(form)]
        self.typed = " ".join(form.data.get("who", "").split())
        # A name left in the box is never passed over, whichever button was pressed.
        self.is_being_changed = bool(self.typed) or any(name in form.data for name in BUTTONS)
        self.news = ""
        self.could_be: list[SeatRow] = []
        self.could_be_new = False
        # After someone is added by typing, this holds the row to take off if it was the wrong one,
        # and the name.
        self.new_instead = ""
        self.focus: forms.BoundField | None = None

    def change(self, thread: Thread | None) -> None:
        """Do what the button that was pressed says. `thread` is the chosen adventure."""
        data, rows = self.form.data, {row.key: row for row in self.rows}
        self.focus = self.form["who"]
        if row := rows.get(data.get("add", "")):
            self._add(row)
        elif row := rows.get(data.get("remove", "")):
            row.take_off()
            self.news = f"{row.player.name} is off the list."
        elif "remove" in data:
            self._remove_walk_in(data["remove"])
        elif "select_party" in data:
            self.news = choose_party(self.form, self.rows, thread)
        elif row := rows.get(data.get("fell") or data.get("second", "")):
            row.bring_in_another(died="fell" in data)
            self.focus = row["plays" if row.doubt else "name"]
        elif row := next((row for row in self.rows if data.get("back_to") in row.earlier), None):
            row.go_back_to(data["back_to"])
            self.news = f"{row.player.name} plays {row.stable[row.pick].name} again."
        elif "new_instead" in data:
            key, _, name = data["new_instead"].partition(":")
            if key in rows:
                rows[key].take_off()
            self._add_walk_in(name)
        elif self.typed:
            self._look_up(is_new="add_new" in data)
        elif data.get("add") == "typed":
            self.news = "Type a name first."
        if data.get("outcome"):
            self.news += " Nothing is saved yet: check the list, and say again how it ended."
        self.focus.field.widget.attrs["autofocus"] = True

    def _add(self, row: SeatRow) -> None:
        if row.pick:
            self.news = f"{row.player.name} is already on the list."
        else:
            row.choose(row.likely_pick)
            self.news = f"{row.player.name} is on the list."
        self.form.retype("who", "")

    def _look_up(self, *, is_new: bool) -> None:
        typed = self.typed
        meant = [self.rows[place] for place in meant_by(typed, [r.player.name for r in self.rows])]
        namesakes = [seat for seat in self.seats if is_same(typed, seat.name)]
        if any(is_same(typed, row.name) for row in self.walk_ins):
            self.news = f"{typed} is already on the list. For someone else, add an initial."
        elif len(meant) == 1 and is_same(typed, meant[0].player.name):
            self._add_typed(meant[0])
        elif any(seat.is_spectator for seat in namesakes):
            self.news = (
                f"{typed} is a spectator. Make them a player under Manage first or, for someone "
                "else, add an initial."
            )
        elif is_new:
            self._add_walk_in(typed)
        elif namesakes and not any(row.player in namesakes for row in meant):
            self.could_be_new = True
            self.news = f"{typed} has left the campaign. You can bring them back under Manage."
        elif len(meant) == 1:
            self._add_typed(meant[0])
        elif alike := [row for row in self.rows if any(is_like(typed, n) for n in row.names)]:
            self.could_be, self.could_be_new = alike, True
            doubt = (
                f"More than one player fits {typed}." if meant else f"No player is called {typed}."
            )
            self.news = f"{doubt} Who do you mean?"
        else:
            self._add_walk_in(typed)

    def _add_typed(self, row: SeatRow) -> None:
        self.new_instead = f"{'' if row.pick else row.key}:{self.typed}"
        self._add(row)

    def _add_walk_in(self, name: str) -> None:
        keys = (f"{walk_ins.PREFIX}{number}" for number in itertools.count(1))
        row = WalkInRow(self.form, next(k for k in keys if k not in self.form.data), past=self.past)
        self.form.retype(row.key, name)
        self.form.retype("who", "")
        self.walk_ins.append(row)
        if any(is_same(name, seat.name) and not seat.left for seat in self.seats):
            self.focus = row.player
            self.news = f"There is already a player called {name}, so add an initial to this one."
        else:
            self.focus = row.character
            self.news = f"{name} is new, and joins the campaign when this session is saved."

    def _remove_walk_in(self, key: str) -> None:
        for row in self.walk_ins:
            if row.key == key:
                self.news = f"{row.name or 'The new player'} is off the list."
        self.walk_ins = [row for row in self.walk_ins if row.key != key]

    def check_walk_ins(self) -> None:
        taken = [seat.name for seat in self.seats if not seat.left]
        for row in self.walk_ins:
            if row.name:
                row.check(taken)
                taken.append(row.name)

    @property
    def here(self) -> int:
        return sum(row.is_here for row in self.rows) + len(self.walk_ins)

    @property
    def total(self) -> int:
        return sum(row.is_here or row.is_regular for row in self.rows) + len(self.walk_ins)

    def chips(self) -> dict[str, list[SeatRow]]:
        """Return every row once, by the heading under which its player is offered."""
        absent = {row.player.pk: row for row in self.rows if not row.is_shown}
        waiting = [absent.pop(player) for player in self.waiting if player in absent]
        played = [row for row in absent.values() if row.last_played]
        lately = sorted(played, key=lambda row: -row.last_played)[:PLAYED_LATELY]
        return {
            "listed": [row for row in self.rows if row.is_shown],
            "waiting": waiting,
            "lately": lately,
            "others": [row for row in absent.values() if row not in lately],
        }

    def spellings(self) -> str:
        """Return, as JSON, what the script needs in order to read a name as `_look_up` does."""
        listed = [row.player for row in self.rows]
        letters = "".join(name for row in self.rows for name in row.names)
        signs = sorted({*letters, *letters.lower(), *letters.upper()})
        return json.dumps(
            {
                "plainer": {sign: simplified(sign) for sign in signs if not sign.isascii()},
                "unlisted": [simplified(seat.name) for seat in self.seats if seat not in listed],
            }
        )

    def blank_walk_in(self) -> WalkInRow:
        """Return a row for the script to copy, when it puts back a form that wasn't saved."""
        return WalkInRow(Form(), f"{walk_ins.PREFIX}blank", past=self.past)
