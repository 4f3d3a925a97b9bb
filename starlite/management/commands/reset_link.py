from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from ...accounts import links
from ...accounts.models import User
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Prints a one-use link with which someone can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        self.require_current_database()
        if (user := User.objects.filter(username__iexact=username).first()) is None:
            raise CommandError(f"There is no account called {username}.")
        self.print_link(links.reset_path(user))
