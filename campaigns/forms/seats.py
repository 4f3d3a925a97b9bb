"""One player's row of the session form."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django import forms

from ..actions.attendance import Part
from ..models import Character, Player
from ..models.log import Fate
from ..presenters.lineup import Candidate
from ..queries.lineup import NEW_CHARACTER as NEW
from ..queries.lineup import LastGame, likely_character
from ..queries.matching import simplified
from ..queries.sessions import seat_key
from .base import Form, NameField
from .walk_ins import ROLL_ONE

REMOVED = "removed"
FATES = [("", "Came through"), *Fate.choices]
LEAVE_OUT = "Leave out of the party at the end: no credit, no check"


@dataclass(frozen=True)
class Earlier:
    """The fields of a character whose part in the session is over."""

    fate: forms.BoundField
    more: list[forms.BoundField]

    @property
    def has_more_set(self) -> bool:
        return any(field.value() for field in self.more)


class SeatRow:
    """One seat's row in the session form.

    It has the character that the player plays now, and any that they played earlier in the session.
    A character who has met a fate gets fields of its own, so that choosing another character can't
    hand that fate on.
    """

    leave_out_label = LEAVE_OUT

    def __init__(
        self,
        form: Form,
        player: Player,
        candidates: Sequence[Candidate],
        played: Sequence[Sequence[str]],
        *,
        left_out: Collection[str],
        left_out_earlier: Collection[str],
        marked: Mapping[str, str],
        last_games: Mapping[int, LastGame],
        chosen: int | None,
        bring_in: bool,
        past: bool,
    ) -> None:
        """Add this seat's fields to the form.

        `marked` holds the fates that were set on sheets since the last session, and `chosen` is the
        id of the character that the player said they would bring.
        """
        self.form, self.player, self.key = form, player, seat_key(player)
        self.candidates = {each.character.uid: each for each in candidates}
        self.stable = {uid: each.character for uid, each in self.candidates.items()}
        self.last_games, self.chosen = last_games, chosen
        self.bring_in, self.past, self.left_out = bring_in, past, left_out
        self.left_out_earlier = left_out_earlier
        earlier = {row[0]: row[1] for row in played}
        current = NEW if bring_in else ""
        if played and not played[-1][1] and not bring_in:
            current, _ = earlier.popitem()
        self.doubt = ""
        self.just_replaced: Character | None = None
        if form.is_bound:
            self._notice_a_departure(current)
            self._notice_a_new_mark(marked)
            self._notice_a_changed_pick()
            self.earlier = self._earlier_as_sent(earlier)
        else:
            for uid in self.stable:
                if uid in marked and uid != current:
                    earlier.setdefault(uid, REMOVED)
            self.earlier = list(earlier)
        self._add_current_fields(current)
        for uid in self.earlier:
            self._add_earlier_fields(uid, earlier.get(uid, ""), marked.get(uid))

    def _notice_a_departure(self, stored_pick: str) -> None:
        """Pick the stand-in instead, if the player has left since the form was drawn."""
        if self.player.left and self.form.data.get(self.key, "") not in ("", NEW, *self.stable):
            self.form.retype(self.key, stored_pick)
            self.form.retype(f"{self.key}-drawn", stored_pick)

    def _notice_a_new_mark(self, marked: Mapping[str, str]) -> None:
        """Ask about a pick whose fate was marked on its sheet after the form was drawn."""
        data, pick = self.form.data, self.form.data.get(self.key, "")
        if pick in marked and pick in self.stable and not self.past:
            if data.get(f"{self.key}-fate") or data.get("died") == self.key:
                return
            self.form.retype(f"{self.key}-{pick}", marked[pick])
            self.form.retype(self.key, "")
            self.doubt = (
                f"{self.stable[pick].name} was marked as {marked[pick]} just now. "
                "Say whether that was in this session, and send the form again."
            )

    def _notice_a_changed_pick(self) -> None:
        """Give a fate to the earlier character if the pick has changed too, and ask for a check.

        With no script, a new pick and a fate arrive together, so the fate may be meant for either.
        """
        data = self.form.data
        drawn, pick = data.get(f"{self.key}-drawn", ""), data.get(self.key, "")
        fate = data.get(f"{self.key}-fate")
        if fate and drawn in self.stable and pick != drawn:
            self.form.retype(f"{self.key}-{drawn}", fate)
            self.form.retype(f"{self.key}-fate", "")
            self.doubt = (
                "You changed the character, so that fate is now set for "
                f"{self.stable[drawn].name}. Check it, and send the form again."
            )

    def _earlier_as_sent(self, stored: Mapping[str, str]) -> list[str]:
        """Return the uids with fields of their own, and any who fell after the form was drawn."""
        data, fate_field = self.form.data, f"{self.key}-fate"
        sent = [uid for uid in self.stable if f"{self.key}-{uid}" in data]
        for uid, fate in stored.items():
            if fate and uid not in sent and uid != data.get(self.key):
                sent.append(uid)
                self.form.retype(f"{self.key}-{uid}", fate)
                if data.get(fate_field) == fate:  # It was that character's, and not the new pick's.
                    self.form.retype(fate_field, "")
        in_order = dict.fromkeys([*stored, *sent])
        return [uid for uid in in_order if uid in sent]

    def _add_current_fields(self, current: str) -> None:
        form, key = self.form, self.key
        form.initial = {**form.initial, key: current}
        choices = [(value, value) for value in ("", NEW, *self.stable)]
        form.fields |= {
            key: forms.ChoiceField(required=False, choices=choices),
            f"{key}-name": NameField(label="New character's name", required=False),
            f"{key}-override": forms.BooleanField(
                label="Override: field them although they are resting",
                required=False,
                initial=current in self.stable and bool(self.stable[current].rest),
            ),
            f"{key}-fate": forms.ChoiceField(
                label="How it went for them", required=False, choices=FATES
            ),
            # A tick that is already stored is sent as its character's uid, and so stays theirs.
            f"{key}-out": forms.CharField(
                required=False, initial=current if current in self.left_out else ""
            ),
        }
        form.fields[f"{key}-name"].widget.attrs["autofocus"] = self.bring_in
        if not self.past:
            form.fields[f"{key}-name"].widget.attrs["placeholder"] = ROLL_ONE
        else:
            others = [
                (uid, character.name)
                for uid, character in self.stable.items()
                if uid not in self.earlier and not character.deleted
            ]
            form.fields[f"{key}-also"] = forms.ChoiceField(
                label="Then also played", required=False, choices=[("", "Nobody"), *others]
            )
            form.fields[f"{key}-level"] = _level_field(self.player.campaign.rulebook.levels)

    def _add_earlier_fields(self, uid: str, fate: str, marked: str | None) -> None:
        name, key = self.stable[uid].name, f"{self.key}-{uid}"
        if marked:
            label = f"{name} has been marked as {marked}. Was that in this session?"
            choices = [(marked, f"Yes: played, and {Fate(marked).label.lower()} here")]
            if self.past:
                choices += [("", "No: played, and came through"), (REMOVED, "No: didn't play")]
            else:
                choices += [(REMOVED, "No: between sessions")]
        else:
            label, choices = f"Earlier: {name}", [*FATES, (REMOVED, "Didn't play after all")]
        self.form.fields |= {
            key: forms.ChoiceField(
                label=label, required=bool(marked) and not self.past, choices=choices, initial=fate
            ),
            f"{key}-out": forms.BooleanField(
                label=LEAVE_OUT, required=False, initial=uid in self.left_out
            ),
        }
        if self.past:
            self.form.fields[f"{key}-level"] = _level_field(self.player.campaign.rulebook.levels)

    def __getitem__(self, name: str) -> forms.BoundField:
        """Return one of this row's fields, so that a template can say `seat.plays`."""
        return self.form[self.key if name == "plays" else f"{self.key}-{name}"]

    def left_out_above(self) -> Character | None:
        """Return the pick, if it is left out under the adventure and not by this row's tick."""
        return self.stable.get(self.pick) if self.pick in self.left_out_earlier else None

    def earlier_fields(self) -> Iterator[Earlier]:
        more = ("level", "out") if self.past else ("out",)
        for uid in self.earlier:
            yield Earlier(self[uid], [self[f"{uid}-{name}"] for name in more])

    @property
    def pick(self) -> str:
        return self["plays"].value() or ""

    @property
    def picked(self) -> Candidate | None:
        return self.candidates.get(self.pick)

    @property
    def is_here(self) -> bool:
        return bool(self.pick) or any(self[uid].value() != REMOVED for uid in self.earlier)

    @property
    def is_shown(self) -> bool:
        """Return whether the row is in view.

        A row with a fate to confirm, or an error to mend, stays in view with nobody in it.
        """
        has_errors = any(name.startswith(self.key) for name in self.form.errors)
        return bool(self.pick or self.earlier or has_errors)

    @property
    def is_regular(self) -> bool:
        """Return whether this seat is expected to play.

        A referee with no character can be added, but isn't counted as missing.
        """
        return bool(self.stable) or not self.player.is_referee

    @property
    def has_a_fate(self) -> bool:
        return bool(self.earlier or self["fate"].value())

    @property
    def last_played(self) -> int:
        """Return the number of their latest session, or 0 if they have never played."""
        games = (self.last_games.get(character.pk) for character in self.stable.values())
        return max((game.number for game in games if game), default=0)

    @property
    def names(self) -> list[str]:
        """Return what a referee might type to find this row."""
        return [self.player.name, *(each.character.name for each in self.options())]

    @property
    def simplified_names(self) -> str:
        """Return `names` as JSON, in the form in which the script compares them."""
        return json.dumps([simplified(name) for name in self.names])

    @property
    def likely_pick(self) -> str:
        return self.likely_pick_of(self.stable) or NEW

    def likely_pick_of(self, uids: Collection[str]) -> str:
        """Return the likeliest of these that can play, or "" if none can."""
        fit = [
            self.stable[uid]
            for uid in uids
            if self._is_available(uid) and not self.candidates[uid].is_resting
        ]
        likeliest = likely_character(fit, self.last_games, self.chosen)
        return likeliest.uid if likeliest else ""

    def options(self) -> list[Candidate]:
        offered = [uid for uid in self.stable if self._is_available(uid) or uid == self.pick]
        return sorted((self.candidates[uid] for uid in offered), key=lambda each: each.is_resting)

    def _is_available(self, uid: str) -> bool:
        character = self.stable[uid]
        return not ((character.fate and not self.past) or character.deleted or uid in self.earlier)

    def choose(self, pick: str) -> None:
        """Change the pick in a form that was sent. What was set for the last one is dropped."""
        if pick != self.pick:
            for name in ("fate", "out", "level", "also"):
                self.form.retype(f"{self.key}-{name}", "")
            self.form.retype(self.key, pick)

    def take_off(self) -> None:
        self.choose("")

    def can_choose(self, pick: str) -> bool:
        return pick in ("", NEW) or (pick in self.stable and self._is_available(pick))

    def bring_in_another(self, *, died: bool) -> None:
        """Move the pick to a line of its own, and offer a new character. Nothing is saved."""
        uid, name = self.pick, self.player.name
        if self.doubt:
            return
        if uid not in self.stable:
            self.doubt = (
                f"{name}'s new character doesn't exist until the session is saved. Save it without "
                "ending it, and then bring in another."
                if uid == NEW
                else f"First choose whom {name} was playing."
            )
            return
        self.form.retype(f"{self.key}-{uid}", Fate.DEAD if died else self["fate"].value() or "")
        self.form.retype(f"{self.key}-{uid}-out", "on" if self["out"].value() else "")
        if uid not in self.earlier:
            self.earlier.append(uid)
            self._add_earlier_fields(uid, "", None)
        self.choose(NEW)
        self.bring_in, self.just_replaced = True, self.stable[uid]

    def go_back_to(self, uid: str) -> None:
        """Take back `bring_in_another`."""
        self.earlier.remove(uid)
        self.choose(uid)
        self.form.retype(f"{self.key}-out", "on" if self[f"{uid}-out"].value() else "")
        self.form.retype(f"{self.key}-name", "")

    def taken_out(self) -> list[str]:
        clean = self.form.cleaned_data
        return [uid for uid in self.earlier if clean[f"{self.key}-{uid}"] == REMOVED]

    def parts(self, *, died: bool) -> Iterator[Part]:
        clean, key = self.form.cleaned_data, self.key
        pick, tick = clean[key], clean[f"{key}-out"]
        ticked = tick if tick in self.stable else tick and pick
        for uid in self.earlier:
            if uid != pick and (fate := clean[f"{key}-{uid}"]) != REMOVED:
                yield Part(
                    self.player,
                    self.stable[uid],
                    fate,
                    override=clean[f"{key}-override"],
                    left_out=clean[f"{key}-{uid}-out"] or ticked == uid,
                    level=clean.get(f"{key}-{uid}-level"),
                )
        if pick:
            yield Part(
                self.player,
                clean[f"{key}-name"] if pick == NEW else self.stable[pick],
                Fate.DEAD if died else clean[f"{key}-fate"] or self._earlier_fate(pick),
                override=clean[f"{key}-override"],
                left_out=ticked == pick,
                level=clean.get(f"{key}-level"),
            )
        if also := clean.get(f"{key}-also"):
            yield Part(self.player, self.stable[also])

    def _earlier_fate(self, uid: str) -> str:
        fate: str = self.form.cleaned_data.get(f"{self.key}-{uid}", "")
        return "" if fate == REMOVED else fate

    def check(self, *, adding: bool) -> None:
        clean, name = self.form.cleaned_data, f"{self.key}-name"
        if self.doubt:
            self.form.add_error(self.key, self.doubt)
        if clean.get(self.key) == NEW and self.player.left:
            message = f"{self.player.name} has left the campaign, and can't get a new character."
            self.form.add_error(self.key, message)
        elif clean.get(self.key) == NEW and clean.get(name) == "" and self.past:
            self.form.add_error(name, "Type the name of the character that they played.")
        if adding and clean.get(self.key) == "" and not self.earlier:
            self.form.add_error(self.key, f"First choose whom {self.player.name} was playing.")


def _level_field(levels: Sequence[int]) -> forms.Field:
    choices = [("", "As the log has it"), *((level, level) for level in levels)]
    return forms.TypedChoiceField(
        label="Level on that day", required=False, choices=choices, coerce=int, empty_value=None
    )
