"""One player's row of the session form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django import forms

from rules.engine import book

from ..actions.attendance import Part
from ..models import Character, Player
from ..models.log import Fate
from ..queries.lineup import NEW_CHARACTER as NEW
from ..queries.sessions import seat_key
from .base import Form, NameField

REMOVED = "removed"
FATES = [("", "Came through"), *Fate.choices]


@dataclass(frozen=True)
class Chip:
    character: Character
    picked: bool


class SeatRow:
    """Whom a player plays now, and any characters they played earlier in the session."""

    def __init__(
        self,
        form: Form,
        player: Player,
        stable: Sequence[Character],
        played: Sequence[Sequence[str]],
        *,
        left_out: Sequence[str],
        bring_in: bool,
        past: bool,
    ) -> None:
        self.form, self.player, self.key = form, player, seat_key(player)
        self.stable = {character.uid: character for character in stable}
        self.bring_in, self.past = bring_in, past
        earlier = {row[0]: row[1] for row in (played if bring_in else played[:-1])}
        current, fate = (NEW, "") if bring_in else played[-1] if played else ("", "")
        if form.is_bound:
            earlier = {uid: "" for uid in self.stable if f"{self.key}-{uid}" in form.data}
        self.earlier = list(earlier)
        form.initial = {**form.initial, self.key: current}
        choices = [(value, value) for value in ("", NEW, *self.stable)]
        form.fields |= {
            self.key: forms.ChoiceField(required=False, choices=choices),
            f"{self.key}-name": NameField(label="New character's name", required=False),
            f"{self.key}-override": forms.BooleanField(
                label="Override: field them although they are resting",
                required=False,
                initial=current in self.stable and bool(self.stable[current].rest),
            ),
            f"{self.key}-fate": forms.ChoiceField(
                label="How it went for them", required=False, choices=FATES, initial=fate
            ),
            f"{self.key}-out": forms.BooleanField(
                label="Leave out of the party at the end: no credit, no check",
                required=False,
                initial=current in left_out,
            ),
        }
        form.fields[f"{self.key}-name"].widget.attrs["autofocus"] = bring_in
        if past:
            others = [
                (uid, c.name)
                for uid, c in self.stable.items()
                if uid not in earlier and not c.deleted
            ]
            form.fields[f"{self.key}-also"] = forms.ChoiceField(
                label="Then also played", required=False, choices=[("", "Nobody"), *others]
            )
            levels = [("", "As the log has it"), *((level, level) for level in book.LEVELS)]
            form.fields[f"{self.key}-level"] = forms.TypedChoiceField(
                label="Level on that day",
                required=False,
                choices=levels,
                coerce=int,
                empty_value=None,
            )
        for uid, fate in earlier.items():
            form.fields[f"{self.key}-{uid}"] = forms.ChoiceField(
                label=f"Earlier: {self.stable[uid].name}",
                required=False,
                choices=[*FATES, (REMOVED, "Didn't play after all")],
                initial=fate,
            )

    def __getitem__(self, name: str) -> forms.BoundField:
        """`seat.plays`, `seat.name` and so on."""
        return self.form[self.key if name == "plays" else f"{self.key}-{name}"]

    def earlier_fields(self) -> list[forms.BoundField]:
        return [self[uid] for uid in self.earlier]

    def chips(self) -> Iterator[Chip]:
        picked = self["plays"].value()
        for uid, character in sorted(self.stable.items(), key=lambda item: bool(item[1].rest)):
            available = not (
                (character.fate and not self.past) or character.deleted or uid in self.earlier
            )
            if available or uid == picked:
                yield Chip(character, uid == picked)

    def parts(self, *, died: bool) -> Iterator[Part]:
        clean = self.form.cleaned_data
        for uid in self.earlier:
            if (fate := clean[f"{self.key}-{uid}"]) != REMOVED:
                yield Part(self.player, self.stable[uid], fate)
        if pick := clean[self.key]:
            yield Part(
                self.player,
                clean[f"{self.key}-name"] if pick == NEW else self.stable[pick],
                Fate.DEAD if died else clean[f"{self.key}-fate"],
                override=clean[f"{self.key}-override"],
                left_out=clean[f"{self.key}-out"],
                level=clean.get(f"{self.key}-level"),
            )
        if also := clean.get(f"{self.key}-also"):
            yield Part(self.player, self.stable[also])

    def check(self, *, adding: bool) -> None:
        clean, name = self.form.cleaned_data, f"{self.key}-name"
        if clean.get(self.key) == NEW and clean.get(name) == "":
            self.form.add_error(name, "Type a name for the new character, or choose another.")
        if adding and clean.get(self.key) == "":
            self.form.add_error(self.key, f"First choose whom {self.player.name} was playing.")
