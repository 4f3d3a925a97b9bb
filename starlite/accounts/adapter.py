import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.presenters.guests import tell_belongings
from campaigns.queries.campaigns import seats_of
from campaigns.views.http import absolute
from campaigns.views.identity import adopt_guest, guest_of, keeping_guest, person_of
from rules.engine.refusal import Refusal

from . import links
from .models import User
from .usernames import accounts_named, folded

INVITATION = "invitation"
logger = logging.getLogger("starlite")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": "Too many tries. Wait five minutes, or reset your password."
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """Return whether this visitor may sign up.

        A seat in someone's campaign counts as an invitation.
        """
        if not settings.INVITE_ONLY:
            return True
        if INVITATION in request.GET:
            request.session[INVITATION] = request.GET[INVITATION][:100]
        is_seated = any(not seat.campaign.is_sample for seat in seats_of(person_of(request)))
        return is_seated or links.is_invitation(request.session.get(INVITATION, ""))

    def save_user(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        user = super().save_user(request, *args, **options)
        links.use_invitation(request.session.pop(INVITATION, ""))
        return user

    def post_login(self, request: HttpRequest, user: Any, *, signup: bool, **more: Any) -> Any:
        """Give the account the guest's things in this browser, or first ask whether they are its.

        The sign-up form has asked that already.
        """
        response = super().post_login(request, user, signup=signup, **more)
        if signup and "not_mine" in request.POST:
            return response
        if signup or not tell_belongings(guest_of(request)):
            adopt_guest(request, user)
            return response
        return redirect(reverse("account_claim", query={"next": response["Location"]}))

    def logout(self, request: HttpRequest) -> None:
        with keeping_guest(request):
            super().logout(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name: str = super().clean_username(User.normalize_username(username), shallow=True)
        if not shallow and accounts_named(name):
            raise self.validation_error("username_taken")
        return name

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Count wrong tries against the name, however it is typed, and its present password.

        Someone who has forgotten a password has usually locked themselves out trying, and this
        way a new password starts a new count.
        """
        name = credentials.get("username", "")
        passwords = sorted(user.get_session_auth_hash() for user in accounts_named(name))
        super().pre_authenticate(request, username=":".join([folded(name), *passwords]))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("landing")

    def get_reset_password_from_key_url(self, key: str) -> str:
        user, _, token = key.partition("-")
        path = reverse("account_reset_password_from_key", kwargs={"uidb36": user, "key": token})
        return absolute(self.request, path)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # SMTP's own errors are among these.
            logger.error("Mail couldn't be sent. Check EMAIL_URL: %s", type(error).__name__)
            raise Refusal(
                "The mail couldn't be sent. Ask whoever hosts this site for a link."
            ) from error
