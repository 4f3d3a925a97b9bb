"""How often someone may do a thing. Counts live in the database's cache, which workers share."""

import ipaddress
import time

from django.core.cache import cache

from rules.engine.refusal import Refusal


class TooOften(Refusal):
    def __init__(self, message: str, wait: int) -> None:
        super().__init__(f"{message} Try again in {wait:,} seconds.")
        self.wait = wait


def spend(bucket: str, most: int, seconds: int, message: str, cost: int = 1) -> None:
    """Requests at the very same moment may count as one, which is near enough."""
    window, elapsed = divmod(int(time.time()), seconds)
    key = f"limit:{bucket}:{window}"
    if (count := cache.get(key, 0)) >= most:
        raise TooOften(message, seconds - elapsed)
    cache.set(key, count + cost, seconds - elapsed)


def address_of(remote: str) -> str:
    """One IPv6 household has a whole network of addresses."""
    try:
        is_network = (address := ipaddress.IPv6Address(remote)).ipv4_mapped is None
    except ValueError:
        return remote[:50]
    return str(ipaddress.IPv6Network((int(address), 64), strict=False)) if is_network else remote
