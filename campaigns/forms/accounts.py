from typing import Any

from django import forms

from ..actions import limits
from .base import Form, NameField

MOST_TRIES = 10


class TokenForm(Form):
    name = NameField(label="What it is for")
    read_only = forms.BooleanField(label="It can only read", required=False, initial=True)


class PasswordForm(Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        limits.spend(f"password:{self.user.pk}", MOST_TRIES, 300, "That is too many tries.")
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That isn't your password. Nothing was changed.")
