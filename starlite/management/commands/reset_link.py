from argparse import ArgumentParser
from typing import Any

from ...accounts import links
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Prints a one-use link with which someone can choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        self.require_current_database()
        self.print_link(links.reset_path(self.account_called(username)))
