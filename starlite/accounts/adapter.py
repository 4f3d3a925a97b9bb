from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.urls import reverse

from campaigns.views.identity import adopt_guest


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def login(self, request: HttpRequest, user: Any) -> None:
        super().login(request, user)
        adopt_guest(request, user)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("landing")
