from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from ...accounts.usernames import accounts_named
from ..base import SiteCommand


class Command(SiteCommand, createsuperuser.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        self.require_current_database()
        super().handle(*args, **options)

    def _validate_username(self, username: str, *more: Any) -> Any:
        """Refuse a name that differs from another only in case, which signing in ignores."""
        if accounts_named(username):
            return "Error: That username is already taken. The admin needs an account of its own."
        return super()._validate_username(username, *more)  # type: ignore[misc]
