"""The party's credits, and what it is given."""

from ...models.counters import Counter
from ..panels import Panel

PURSE = Panel("purse", "party/purse.html", lambda screen: {}, follows=Counter.PURSE)
LOOT = Panel("loot", "party/loot.html", lambda screen: {}, follows=Counter.FIGHT)
PANELS = (
    PURSE,
    LOOT,
)
