"""One-use links that whoever hosts the site can hand out."""

import datetime
import hashlib
import secrets

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.urls import reverse
from django.utils import timezone

from .models import Invitation, User

INVITATION_LASTS = datetime.timedelta(days=7)


def reset_path(user: User) -> str:
    """Return the path at which a user can choose a new password.

    It stops working when the password changes, or after three days.
    """
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)


def signup_path() -> str:
    token, now = secrets.token_urlsafe(20), timezone.now()
    Invitation.objects.filter(expires__lte=now).delete()
    Invitation.objects.create(digest=_digest(token), expires=now + INVITATION_LASTS)
    return f"{reverse('account_signup')}?invitation={token}"


def is_invitation(token: str) -> bool:
    return Invitation.objects.filter(digest=_digest(token), expires__gt=timezone.now()).exists()


def use_invitation(token: str) -> None:
    Invitation.objects.filter(digest=_digest(token)).delete()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
