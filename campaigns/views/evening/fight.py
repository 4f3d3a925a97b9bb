"""The stage's Fight tab."""

from ...models.counters import Counter
from ..panels import Panel

FIGHT = Panel("fight", "fights/stage.html", lambda screen: {}, follows=Counter.FIGHT)
PANELS = (FIGHT,)
