from typing import Any

from django import forms

from ..access import Viewer
from ..models import Entry
from ..queries.journal import entry_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, VersionField


class EntryForm(Form):
    kind = forms.ChoiceField(
        label="What it is",
        choices=[choice for choice in Entry.Kind.choices if choice[0] != Entry.Kind.DOWNTIME],
        widget=forms.RadioSelect,
        initial=Entry.Kind.RECAP,
    )
    title = NameField(error_messages={"required": "Give it a title."})
    session = forms.ChoiceField()
    body = NotesField(
        label="Text", help_text="Markdown works here.", widget=forms.Textarea(attrs={"rows": 12})
    )
    secret = forms.BooleanField(label="For referees only", required=False)
    seen = VersionField(required=False)

    def __init__(
        self,
        data: Any,
        viewer: Viewer,
        entry: Entry | None = None,
        session: str = "",
        kind: str = "",
    ) -> None:
        facts = entry_facts(entry) if entry else {}
        session = entry.session.uid if entry and entry.session else session
        initial = facts | {"seen": version_of(facts), "session": session}
        super().__init__(data, initial=initial | {"kind": kind} if kind else initial)
        every = viewer.campaign.sessions.order_by("-position").only(
            "uid", "number", "title", "state", "outcome", "campaign"
        )
        self.sessions = {s.uid: s for s in every if s.has_number or s.uid == session}
        choices = [
            (uid, f"{s.label}: {s.title}" if s.title else s.label)
            for uid, s in self.sessions.items()
        ]
        self.fields["session"] = forms.ChoiceField(
            label="About session", required=False, choices=[("", "None"), *choices]
        )
        if not viewer.is_referee:
            del self.fields["secret"]
        if entry and entry.kind == Entry.Kind.DOWNTIME:
            del self.fields["kind"], self.fields["session"]

    def facts(self) -> Facts:
        facts = {k: v for k, v in self.cleaned_data.items() if k != "seen"}
        if "session" in facts:
            session = self.sessions.get(facts.pop("session"))
            facts["session_id"] = session and session.pk
        return facts
