"""The stage's Ship tab."""

from ...models.counters import Counter
from ..panels import Panel

SHIP = Panel("ship", "ships/stage.html", lambda screen: {}, follows=Counter.SHIP)
PANELS = (SHIP,)
