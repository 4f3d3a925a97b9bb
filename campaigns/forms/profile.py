from typing import Any

from django import forms

from ..exchange.portraits import MAX_MEGABYTES
from ..models import Character
from ..queries.characters import profile_facts
from ..queries.versions import Facts, version_of
from .base import Form, LinesField, NameField, NotesField, VersionField

# Windows knows no type for HEIC, so its endings are listed too.
ACCEPTED_PICTURES = (
    "image/jpeg,image/png,image/webp,image/gif,image/avif,image/heic,image/heif,.heic,.heif"
)


class ProfileForm(Form):
    appearance = NotesField()
    history = NotesField()
    goals = NotesField()
    notes = NotesField()
    own_quirks = LinesField(
        label="Quirks", help_text="One to a line. Those from sanity checks are added for you."
    )
    private_notes = NotesField(help_text="Only you and the referee see these.")
    seen = VersionField(required=False)

    def __init__(self, data: Any, character: Character) -> None:
        self.stored = profile_facts(character)
        super().__init__(data, initial=self.stored | {"seen": version_of(self.stored)})

    def facts(self) -> Facts:
        return {name: self.cleaned_data[name] for name in self.stored if name in self.fields}


class PortraitForm(Form):
    picture = forms.FileField(
        help_text=f"JPEG, PNG, HEIC, WebP, GIF or AVIF, up to {MAX_MEGABYTES} MB. "
        "It is cropped square and stored small.",
        widget=forms.FileInput(attrs={"accept": ACCEPTED_PICTURES}),
        error_messages={"required": "Choose a picture first."},
    )


class EpitaphForm(Form):
    epitaph = NameField(required=False, max_length=300)
    seen = VersionField(required=False)

    def __init__(self, data: Any, character: Character) -> None:
        facts = {"epitaph": character.epitaph}
        super().__init__(data, initial=facts | {"seen": version_of(facts)})
