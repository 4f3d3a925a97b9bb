"""The stage's Tables tab."""

from ...models.counters import Counter
from ..panels import Panel

TABLES = Panel("tables", "tools/stage.html", lambda screen: {}, follows=Counter.TABLES)
PANELS = (TABLES,)
