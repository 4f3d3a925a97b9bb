"""Ending a session on Tonight. Who played isn't asked, since the party column keeps that."""

from typing import Any

from django import forms
from django.http import QueryDict

from ..models import Character, Session
from ..queries.sessions import earlier_party, session_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, VersionField

DETAILS = ("title", "notes", "left_out")


class EndingForm(Form):
    outcome = forms.ChoiceField(
        choices=Session.Outcome.choices,
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"),
            "Say how it ended: in success or failure, or to be continued.",
        ),
    )
    title = NameField(label="Title", required=False)
    notes = NotesField(help_text="The players can read these.")
    seen = VersionField(required=False)

    def __init__(self, data: QueryDict | None, session: Session) -> None:
        stored = session_facts(session)
        facts = {name: stored[name] for name in DETAILS}
        super().__init__(data, initial=facts | {"seen": version_of(facts)}, auto_id="ending-%s")
        ids = earlier_party(session) | set(session.attendance.values_list("character", flat=True))
        self.party = list(Character.objects.filter(pk__in=ids).only("uid", "name").order_by("name"))
        # Each tick has a name of its own, so that a live change still reaches the untouched ones.
        for character in self.party:
            self.fields[f"out-{character.uid}"] = forms.BooleanField(
                label=character.name, required=False, initial=character.uid in facts["left_out"]
            )

    def ticks(self) -> list[forms.BoundField]:
        return [self[f"out-{character.uid}"] for character in self.party]

    def has_details_to_show(self) -> bool:
        return bool(self.errors) or any(tick.value() for tick in self.ticks())

    def details(self) -> Facts:
        """Return what was typed. A request that has only an outcome changes nothing else."""
        clean = self.cleaned_data
        typed = {name: clean[name] for name in ("title", "notes") if name in self.data}
        if "seen" in self.data:
            offered = {character.uid for character in self.party}
            ticked = {uid for uid in offered if clean[f"out-{uid}"]}
            typed["left_out"] = sorted(ticked | (set(self.initial["left_out"]) - offered))
        return typed

    def tell(self, name: str, value: Any) -> str:
        if name == "left_out":
            value = [character.name for character in self.party if character.uid in value]
        return super().tell(name, value or "")
