import re

from django import forms

from .base import Form

_LINK = re.compile(r"/(?:seat|join)/[a-z0-9]+", re.ASCII)


class PastedLinkForm(Form):
    """For an installed app, which has no address bar and may start with no cookies."""

    link = forms.CharField(
        label="Your personal link",
        error_messages={"required": "Paste your personal link."},
        widget=forms.TextInput(
            attrs={"autocomplete": "off", "autocapitalize": "none", "data-unkept": True}
        ),
    )

    def clean_link(self) -> str:
        """Return the link's path alone, so that it can lead nowhere but to this site."""
        found = _LINK.search(self.cleaned_data["link"])
        if found is None:
            raise forms.ValidationError(
                "That isn't a personal link or an invitation. Those have /seat/ or /join/ in them."
            )
        return f"{found[0]}/"
