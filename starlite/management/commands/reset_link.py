from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from ...accounts import links
from ...accounts.usernames import accounts_named, is_spelled
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Prints a one-use link with which someone can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        self.require_current_database()
        accounts = accounts_named(username)
        if not accounts:
            raise CommandError(f"There is no account called {username}.")
        if len(accounts) > 1 and not is_spelled(accounts[0], username):
            names = " or ".join(user.username for user in accounts)
            raise CommandError(f"That could be {names}. Type the one that you mean exactly.")
        self.print_link(links.reset_path(accounts[0]))
