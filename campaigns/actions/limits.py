"""How often someone may do a thing. Counts live in the database's cache, which workers share."""

import time

from django.core.cache import cache

from rules.engine.refusal import Refusal


class TooOften(Refusal):
    def __init__(self, message: str, wait: int) -> None:
        super().__init__(f"{message} Try again in {wait:,} seconds.")
        self.wait = wait


def spend(bucket: str, most: int, seconds: int, message: str) -> None:
    """Requests at the very same moment may count as one, which is near enough."""
    window, elapsed = divmod(int(time.time()), seconds)
    key = f"limit:{bucket}:{window}"
    if (count := cache.get(key, 0)) >= most:
        raise TooOften(message, seconds - elapsed)
    cache.set(key, count + 1, seconds - elapsed)
