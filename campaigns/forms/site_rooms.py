"""Forms for a site's rooms and doors."""

import re
from collections import Counter
from dataclasses import asdict
from typing import Any

from django import forms

from rules.engine.loot import read_stack
from rules.engine.sites import site as engine
from rules.engine.words import several

from ..actions.site_rooms import door_facts, room_facts
from ..models import Door, Room
from ..models.base import MAX_NAME
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_ITEM_NOTE, MAX_QUANTITY
from ..presenters.site_key import tell_group
from ..queries.fights import find_monster
from ..queries.site_fights import monsters_named_in
from ..queries.sites import DOORS_ROOMS, Loaded
from ..queries.versions import Facts, version_of
from .base import Form, ModifierField, NameField, VersionField
from .sites import prose

MOST_THINGS = 50  # kinds of salvage in one room
_BETWEEN_KINDS = re.compile(r"[,;]| and ")
_NOTE_MARK = ": "


def _coordinate(label: str, *, required: bool = True) -> ModifierField:
    limit = engine.MAX_COORDINATE - engine.LARGEST_ROOM
    return ModifierField(label=label, required=required, least=-limit, most=limit)


def _side(label: str) -> ModifierField:
    return ModifierField(
        label=label, required=True, least=engine.SMALLEST_ROOM, most=engine.LARGEST_ROOM
    )


def _room_field(label: str, *, required: bool = True) -> forms.TypedChoiceField:
    errors = {"required": "Choose a room.", "invalid_choice": "That room has been removed."}
    return forms.TypedChoiceField(
        label=label, coerce=int, required=required, empty_value=None, error_messages=errors
    )


def _offer_rooms(field: forms.Field, loaded: Loaded, nothing: str = "") -> None:
    rooms = [(str(number), f"{number} {room.name}") for number, room in loaded.rooms.items()]
    field.choices = [("", nothing), *rooms] if nothing else rooms  # type: ignore[attr-defined]


class NewRoomForm(Form):
    name = NameField(required=False, help_text="Leave it empty, and the whole room is rolled.")
    joined_to = _room_field("With a door to", required=False)
    x = _coordinate("Across", required=False)
    y = _coordinate("Down", required=False)

    def __init__(self, data: Any, loaded: Loaded) -> None:
        super().__init__(data, initial={"joined_to": max(loaded.rooms, default="")})
        _offer_rooms(self.fields["joined_to"], loaded, "No room")

    def centre(self) -> tuple[int, int] | None:
        x, y = self.cleaned_data["x"], self.cleaned_data["y"]
        return None if x is None else (x, y)

    def clean(self) -> None:
        if not self.errors and (self.cleaned_data["x"] is None) != (self.cleaned_data["y"] is None):
            self.add_error("y", "Give both Across and Down, or neither.")


class RoomForm(Form):
    name = NameField()
    text = prose("What they see", "Players can read this once the party has been here.", rows=3)
    monsters = prose("Monsters", "One kind to a line, such as “3 Mooniacs”. Your own count too.")
    doing = prose("What the monsters are doing")
    hazard = prose("Hazard", rows=3)
    wonder = prose("Wonder")
    hiding_place = NameField(label="Where the salvage is", required=False, max_length=300)
    salvage = prose("Salvage", "One to a line, such as “Holy water x2” or “Idol: It hums.”")
    credits = ModifierField(least=0, most=MAX_CREDITS)
    note = prose("Your note")
    is_seen = forms.BooleanField(label="Players have seen it", required=False)
    cleared = forms.BooleanField(label="Its monsters are dealt with", required=False)
    taken = forms.BooleanField(label="Its salvage has been taken", required=False)
    x = _coordinate("Across")
    y = _coordinate("Down")
    width = _side("Width")
    height = _side("Height")
    seen = VersionField(required=False)

    PLACE = ("x", "y", "width", "height")

    def __init__(self, data: Any, room: Room) -> None:
        self.campaign, facts = room.site.campaign, room_facts(room)
        shown = {
            name: self.tell(name, facts[name]) for name in ("monsters", "salvage") if facts[name]
        }
        initial = facts | {"monsters": "", "salvage": "", "is_seen": room.seen} | shown
        super().__init__(data, initial=initial | {"seen": version_of(facts)})
        self.stored = facts

    def tell(self, name: str, value: Any) -> str:
        if name == "monsters" and value:
            return "\n".join(tell_group(engine.Group(**group)) for group in value)
        if name == "salvage" and value:
            things = (engine.Thing(**thing) for thing in value)
            parts = ((several(thing.name, thing.quantity), thing.note) for thing in things)
            return "\n".join(_NOTE_MARK.join(filter(None, each)) for each in parts)
        return super().tell(name, value)

    def refuse(self, field: str | None, message: str) -> None:
        """Show a refusal beside its field.

        Every form's `seen` is its version, so the room's own is `is_seen` here.
        """
        super().refuse("is_seen" if field == "seen" else field, message)

    def clean_monsters(self) -> list[Facts]:
        if self.cleaned_data["monsters"] == self.initial["monsters"]:
            return list(self.stored["monsters"])
        counts = Counter[str]()
        for line in filter(None, map(str.strip, self.cleaned_data["monsters"].splitlines())):
            # A monster's own name may hold a comma or an "and".
            is_one_kind = find_monster(self.campaign, line.lstrip("0123456789 ").removesuffix("s"))
            for words in [line] if is_one_kind else _BETWEEN_KINDS.split(line):
                found = monsters_named_in(self.campaign, words.strip())
                if words.strip() and (len(found) != 1 or re.search(r"\bd\d|\dd\d", words)):
                    raise forms.ValidationError(
                        f"“{words.strip()}” isn't a number and a monster from the bestiary."
                    )
                counts.update({met.name: met.count for met in found})
        if counts.total() > engine.MAX_MONSTERS:
            raise forms.ValidationError(f"A room can hold at most {engine.MAX_MONSTERS} monsters.")
        return [self._group(name, count) for name, count in counts.items()]

    def _group(self, name: str, count: int) -> Facts:
        found = find_monster(self.campaign, name)
        assert found
        monster, own = found
        return asdict(engine.Group("" if own else monster.slug, monster.name, count))

    def clean_salvage(self) -> list[Facts]:
        if self.cleaned_data["salvage"] == self.initial["salvage"]:
            return list(self.stored["salvage"])
        lines = list(filter(None, map(str.strip, self.cleaned_data["salvage"].splitlines())))
        if len(lines) > MOST_THINGS:
            raise forms.ValidationError(f"A room can hold at most {MOST_THINGS} kinds of salvage.")
        return [asdict(self._thing(number, line)) for number, line in enumerate(lines, 1)]

    def _thing(self, number: int, line: str) -> engine.Thing:
        words, _, note = line.partition(_NOTE_MARK)
        stack = read_stack(" ".join(words.split()), self.campaign.rulebook)
        if not 1 <= len(stack.name) <= MAX_NAME or len(note) > MAX_ITEM_NOTE:
            raise forms.ValidationError(
                f"Line {number} needs a name of at most {MAX_NAME} characters, and a note after a "
                f"colon can have {MAX_ITEM_NOTE}."
            )
        if not 1 <= stack.quantity <= MAX_QUANTITY:
            raise forms.ValidationError(
                f"Line {number}: a quantity runs from 1 to {MAX_QUANTITY:,}."
            )
        return engine.Thing(stack.name, stack.quantity, note.strip())

    def contents(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.PLACE]

    def place(self) -> list[forms.BoundField]:
        return [self[name] for name in self.PLACE]

    def facts(self) -> Facts:
        facts = self.cleaned_data | {"credits": self.cleaned_data["credits"] or 0}
        facts["seen"] = facts.pop("is_seen")
        return facts


class RoomNoteForm(Form):
    note = prose("Your note on this room")
    seen = VersionField(required=False)

    def __init__(self, data: Any, room: Room) -> None:
        initial = {"note": room.note, "seen": version_of({"note": room.note})}
        super().__init__(data, initial=initial, auto_id=f"room-{room.uid}-%s")


class DoorForm(Form):
    start = _room_field("From")
    end = _room_field("To")
    kind = forms.ChoiceField(choices=Door.Kind.choices, widget=forms.RadioSelect)
    text = prose("What it is like", "How it is locked, or what gives it away.")
    key_name = NameField(label="Its key, if it is locked", required=False)
    key_room = _room_field("The key is in", required=False)
    key_place = NameField(label="Where in that room", required=False, max_length=300)
    opened = forms.BooleanField(label="It has been unlocked or found", required=False)
    key_taken = forms.BooleanField(label="Its key has been taken", required=False)
    seen = VersionField(required=False)

    def __init__(self, data: Any, loaded: Loaded, door: Door | None, start: str = "") -> None:
        self.rooms = loaded.rooms
        numbers = {room.pk: number for number, room in loaded.rooms.items()}
        facts = door_facts(door or Door())
        rooms = {name: numbers.get(facts[f"{name}_id"], "") for name in DOORS_ROOMS}
        initial = facts | rooms | {"key_name": facts["key"], "seen": version_of(facts)}
        super().__init__(data, initial=initial if door else initial | {"start": start})
        for name, nothing in zip(DOORS_ROOMS, ("Choose…", "Choose…", "No room"), strict=True):
            _offer_rooms(self.fields[name], loaded, nothing)

    def facts(self) -> Facts:
        facts = {name: value for name, value in self.cleaned_data.items() if name != "seen"}
        facts["key"] = facts.pop("key_name")  # Every form's `key` is its one-use key.
        numbers = {name: facts.pop(name) for name in DOORS_ROOMS}
        return facts | {f"{name}_id": n and self.rooms[n].pk for name, n in numbers.items()}
