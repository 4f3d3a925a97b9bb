"""Usernames are the same whatever their case, and however their accents are composed.

They are compared here, because SQLite knows the case of A to Z alone, and what PostgreSQL knows
depends on its locale.
"""

import unicodedata
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest

from campaigns.models.compiled import compiled

from .models import User


def folded(name: str) -> str:
    """Return what all the ways of typing this name have in common."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def accounts_named(name: str) -> list[User]:
    """Return the accounts that go by this name, with the one spelled just so first.

    There can be several, since release 0.2 let `émile` sign up beside `Émile`.
    """
    wanted = folded(name)
    everyone = User.objects.values_list("pk", "username")
    found = User.objects.filter(pk__in=[pk for pk, other in everyone if folded(other) == wanted])
    return sorted(found.order_by("pk"), key=lambda user: not is_spelled(user, name))


def is_spelled(user: User, name: str) -> bool:
    return unicodedata.normalize("NFC", user.username) == unicodedata.normalize("NFC", name)


class Backend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **_: Any,
    ) -> User:
        """Return the account even if it is switched off, which allauth then tells its owner."""
        accounts = accounts_named(username or "")
        for user in accounts:
            if user.check_password(password or ""):
                return user
        if not accounts:
            # An unknown name then takes just as long as a known one.
            User().set_password(password or "")
        raise PermissionDenied  # This stops Django from asking the next backend.

    def get_user(self, user_id: int) -> User | None:
        user = _with_person.first(user_id)
        return user if user and self.user_can_authenticate(user) else None


@compiled
def _with_person(user_id: int) -> QuerySet[User]:
    return User.objects.select_related("person").filter(pk=user_id)
