"""Long work that shares SQLite's one write lock with people who are playing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

PAUSE = 3  # times as long as the turn took


@contextmanager
def short_turn() -> Iterator[None]:
    """Open one of a long run of transactions, and pause after it.

    SQLite keeps no queue of writers, so another request can write only during a pause.
    """
    start = time.monotonic()
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE * min(time.monotonic() - start, 0.05))
