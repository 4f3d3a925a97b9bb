"""One-use links that whoever hosts the site can hand out."""

import hashlib
import secrets

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.core.cache import cache
from django.urls import reverse

from .models import User

INVITATION_SECONDS = 7 * 24 * 60 * 60


def reset_path(user: User) -> str:
    """It stops working when the password changes, or after three days."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)


def signup_path() -> str:
    cache.set(_key(token := secrets.token_urlsafe(20)), True, INVITATION_SECONDS)
    return f"{reverse('account_signup')}?invitation={token}"


def is_invitation(token: str) -> bool:
    return bool(cache.get(_key(token)))


def use_invitation(token: str) -> None:
    cache.delete(_key(token))


def _key(token: str) -> str:
    return f"invitation:{hashlib.sha256(token.encode()).hexdigest()}"
