from typing import Any

from django import forms

from .base import Form, NameField


class TokenForm(Form):
    name = NameField(label="What it is for")
    read_only = forms.BooleanField(label="It can only read", required=False, initial=True)


class DeleteAccountForm(Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That isn't your password. Nothing was deleted.")
