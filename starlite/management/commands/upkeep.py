from typing import Any

from django.conf import settings
from django.core.management import call_command

from campaigns.actions.accounts import clear_away

from ...database import backups
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Makes the daily backup, and then clears away what has been abandoned. `serve` runs it."

    def handle(self, **_: Any) -> None:
        self.require_own_folder()
        self.require_current_database()
        backups.clear_unfinished()
        if settings.DAILY_BACKUPS > 0:
            self.stdout.write(f"Backed up to {backups.back_up_as('daily', settings.DAILY_BACKUPS)}")
        if guests := clear_away():
            self.stdout.write(f"Guests erased, after a year away: {guests}")
        call_command("clearsessions")
