"""A referee's private notes."""

from ...models.counters import Counter
from ..panels import Panel

SCRATCHPAD = Panel(
    "scratchpad", "prep/scratchpad.html", lambda screen: {}, follows=Counter.SCRATCHPAD
)
PANELS = (SCRATCHPAD,)
