"""Gives each webhook that has something due a turn, on a thread.

A turn mostly waits for Discord, so it needs no process of its own, and a channel that hangs holds
up neither jobs nor other campaigns' messages.
"""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor

from django.db import connection

from campaigns.actions import posting
from campaigns.models import Webhook
from campaigns.queries.discord import webhooks_with_work

AT_ONCE = 4
SECONDS_BETWEEN_REMINDER_CHECKS = 60
logger = logging.getLogger(__name__)


class Poster:
    def __init__(self) -> None:
        self.threads = ThreadPoolExecutor(AT_ONCE, "posting")
        self.turns: list[Future[None]] = []
        self.next_reminder_check = time.monotonic()

    def start_turns(self) -> None:
        if time.monotonic() >= self.next_reminder_check:
            self.next_reminder_check = time.monotonic() + SECONDS_BETWEEN_REMINDER_CHECKS
            posting.note_reminders()
        self.turns = [turn for turn in self.turns if not turn.done()]
        for webhook in webhooks_with_work()[: AT_ONCE - len(self.turns)]:
            if claimed := posting.claim(webhook):
                self.turns.append(self.threads.submit(_take_turn, claimed))

    def finish(self) -> None:
        """Wait for Discord's answers, or the messages under way would be sent again."""
        self.threads.shutdown()


def _take_turn(webhook: Webhook) -> None:
    # This is imported late, so that a site that never posts doesn't spend memory on HTTP.
    from campaigns.jobs.posting import take_turn

    try:
        take_turn(webhook)
    except Exception:  # Whatever it was, the turn is taken again after a wait.
        logger.exception("Error in posting to Discord")
        posting.note_failure(webhook, Webhook.Fault.BROKEN)
    finally:
        connection.close()
