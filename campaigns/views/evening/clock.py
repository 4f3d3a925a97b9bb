"""The game's clock."""

from ...models.counters import Counter
from ..panels import Panel

CLOCK = Panel("clock", "party/clock.html", lambda screen: {}, follows=Counter.CLOCK)
PANELS = (CLOCK,)
