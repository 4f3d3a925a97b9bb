from typing import Any

from django import forms

from rules.engine.refusal import Refusal

from ..access import Viewer
from ..exchange import pictures
from ..models import Entry, Session
from ..models.base import MAX_SESSION_NUMBER
from ..queries.journal import entry_facts
from ..queries.link_wording import Wording
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, VersionField
from .profile import ACCEPTED_PICTURES

SESSIONS_LISTED = 40


class PictureField(forms.FileField):
    """An upload, whose cleaned value is a `pictures.Fitted`."""

    widget = forms.FileInput(attrs={"accept": ACCEPTED_PICTURES})
    default_error_messages = {"required": "Choose a picture first."}

    def __init__(self, **kwargs: Any) -> None:
        kinds = f"JPEG, PNG, HEIC, WebP, GIF or AVIF, up to {pictures.MAX_MEGABYTES} MB."
        super().__init__(label="Add a picture", help_text=kinds, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> pictures.Fitted | None:
        upload = super().clean(data, initial)
        try:
            return pictures.fit(upload) if upload else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class PictureForm(Form):
    picture = PictureField()


class EntryForm(Form):
    kind = forms.ChoiceField(
        label="What it is",
        choices=[choice for choice in Entry.Kind.choices if choice[0] != Entry.Kind.DOWNTIME],
        widget=forms.RadioSelect,
        initial=Entry.Kind.RECAP,
    )
    title = NameField(error_messages={"required": "Give it a title."})
    session = forms.ChoiceField()
    earlier_session = forms.IntegerField(
        label="Or the number of an earlier session",
        required=False,
        min_value=0,
        max_value=10 * MAX_SESSION_NUMBER,
    )
    body = NotesField(
        label="Text",
        help_text="Markdown works here. Type [[ to link to something, and dice such as 2d6 roll "
        "when they are tapped.",
        widget=forms.Textarea(attrs={"rows": 12}),
    )
    picture = PictureField(required=False)
    secret = forms.BooleanField(label="For referees only", required=False)
    seen = VersionField(required=False)

    def __init__(
        self,
        data: Any,
        viewer: Viewer,
        entry: Entry | None = None,
        session: str = "",
        kind: str = "",
        title: str = "",
        files: Any = None,
    ) -> None:
        facts = entry_facts(entry) | {"body": Wording(viewer, entry).text()} if entry else {}
        session = entry.session.uid if entry and entry.session else session
        initial = facts | {"seen": version_of(facts), "session": session}
        initial |= {name: value for name, value in (("kind", kind), ("title", title)) if value}
        super().__init__(data, files, initial=initial)
        self._offer_sessions(viewer, session)
        if not viewer.is_referee:
            del self.fields["secret"]
        if entry and entry.kind == Entry.Kind.DOWNTIME:
            del self.fields["kind"], self.fields["session"]
            self.fields.pop("earlier_session", None)

    def _offer_sessions(self, viewer: Viewer, own: str) -> None:
        """List the latest sessions and its own. Any other is asked for by its number."""
        named = [own, self.data.get("session", "")]
        self.every_session = every = viewer.campaign.sessions.order_by("-position").only(
            "uid", "number", "title", "state", "outcome", "campaign"
        )
        latest = list(every.filter(state__in=Session.NUMBERED)[: SESSIONS_LISTED + 1])
        others = every.filter(uid__in=[uid for uid in named if uid.isalnum()])
        listed = [
            *(s for s in others if s not in latest[:SESSIONS_LISTED]),
            *latest[:SESSIONS_LISTED],
        ]
        self.sessions = {s.uid: s for s in listed if s.has_number or s.uid == own}
        choices = [
            (uid, f"{s.label}: {s.title}" if s.title else s.label)
            for uid, s in self.sessions.items()
        ]
        self.fields["session"] = forms.ChoiceField(
            label="About session", required=False, choices=[("", "None"), *choices]
        )
        if len(latest) <= SESSIONS_LISTED:
            del self.fields["earlier_session"]

    def clean_earlier_session(self) -> Session | None:
        if (number := self.cleaned_data["earlier_session"]) is None:
            return None
        found = self.every_session.filter(state__in=Session.NUMBERED, number=number).first()
        if found is None:
            raise forms.ValidationError(f"There is no session {number}.")
        return found

    def facts(self) -> Facts:
        facts = {k: v for k, v in self.cleaned_data.items() if k not in ("seen", "picture")}
        if "session" in facts:
            session = self.sessions.get(facts.pop("session"))
            session = facts.pop("earlier_session", None) or session
            facts["session_id"] = session and session.pk
        return facts
