from typing import Any

from ...accounts import links
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Prints a one-use link with which someone can sign up on an invite-only site."

    def handle(self, **_: Any) -> None:
        self.require_current_database()
        self.print_link(links.signup_path())
