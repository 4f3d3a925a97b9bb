"""Ending a session on Tonight. Who played isn't asked, since the party column keeps that."""

from typing import Any

from django import forms
from django.http import QueryDict

from ..models import Character, Session
from ..queries.sessions import earlier_party, session_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, Ticks, VersionField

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
    left_out = Ticks(required=False)
    seen = VersionField(required=False)

    def __init__(self, data: QueryDict | None, session: Session) -> None:
        stored = session_facts(session)
        facts = {name: stored[name] for name in DETAILS}
        super().__init__(data, initial=facts | {"seen": version_of(facts)}, auto_id="ending-%s")
        ids = earlier_party(session) | set(session.attendance.values_list("character", flat=True))
        self.party = list(Character.objects.filter(pk__in=ids).only("uid", "name").order_by("name"))

    def clean_left_out(self) -> list[str]:
        """Return the ticked uids, and those of any stored as left out who have no tick box."""
        offered = {character.uid for character in self.party}
        ticked = offered.intersection(self.cleaned_data["left_out"])
        return sorted(ticked | (set(self.initial["left_out"]) - offered))

    def details(self) -> Facts:
        """Return what was typed. A request that has only an outcome changes nothing else."""
        is_whole = "seen" in self.data
        return {name: self.cleaned_data[name] for name in DETAILS if is_whole or name in self.data}

    def tell(self, name: str, value: Any) -> str:
        if name == "left_out":
            value = [character.name for character in self.party if character.uid in value]
        return super().tell(name, value or "")
