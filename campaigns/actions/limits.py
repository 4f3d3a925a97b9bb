"""How often someone may do a thing.

Counts live in the database's cache, which all servers share. A process takes a little of an
allowance at a time and hands that out from memory, so that counting a tap isn't a write of its own.
"""

import ipaddress
import time
from threading import Lock

from cachetools import LRUCache
from django.core.cache import cache

from rules.engine.refusal import Refusal

PORTIONS = 50  # in an allowance
_in_hand: LRUCache[tuple[str, int], int] = LRUCache(4096)
_lock = Lock()


class TooOften(Refusal):
    def __init__(self, message: str, wait: int) -> None:
        super().__init__(f"{message} Try again in {wait:,} seconds.")
        self.wait = wait


def spend(bucket: str, most: int, seconds: int, message: str, cost: int = 1) -> None:
    """Count a request against a rate limit, and raise `TooOften` if the limit is used up.

    Each server takes the allowance a portion at a time. So with several servers, the refusal may
    come while the others still hold a portion each.
    """
    window, elapsed = divmod(int(time.time()), seconds)
    key = f"limit:{bucket}:{window}"
    with _lock:
        held = _in_hand.pop((key, most), 0)
        if held >= cost:
            _in_hand[key, most] = held - cost
            return
    # Requests at the very same moment may count as one, which is near enough.
    if (count := cache.get(key, 0)) - held >= most:
        raise TooOften(message, seconds - elapsed)
    taken = max(min(most // PORTIONS, most - count), cost - held)
    cache.set(key, count + taken, seconds - elapsed)
    with _lock:
        _in_hand[key, most] = _in_hand.get((key, most), 0) + held + taken - cost


def address_of(remote: str) -> str:
    """Return the address to count a visitor's requests under.

    For IPv6 this is the /64 network, since one household has all of its addresses.
    """
    try:
        is_network = (address := ipaddress.IPv6Address(remote)).ipv4_mapped is None
    except ValueError:
        return remote[:50]
    return str(ipaddress.IPv6Network((int(address), 64), strict=False)) if is_network else remote
