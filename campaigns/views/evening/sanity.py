"""The sanity checks that end a successful adventure."""

from ...models.counters import Counter
from ..panels import Panel

CHECKS = Panel("checks", "sanity/table.html", lambda screen: {}, follows=Counter.CHECKS)
REVEAL = Panel("reveal", "sanity/reveal.html", lambda screen: {}, follows=Counter.CHECKS)
PANELS = (
    CHECKS,
    REVEAL,
)
