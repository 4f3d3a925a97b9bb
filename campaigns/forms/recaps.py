from django import forms

from .base import Form, NotesField, VersionField


class RecapForm(Form):
    recap = NotesField(
        label="The recap",
        widget=forms.Textarea(attrs={"rows": 14}),
        help_text="Markdown works here. Everyone in the campaign can read and copy this.",
    )
    seen = VersionField(required=False)
