"""The stage's Prep tab."""

from ...models.counters import Counter
from ..panels import Panel

PREP = Panel("prep", "prep/prep.html", lambda screen: {}, follows=Counter.PREP)
PANELS = (PREP,)
