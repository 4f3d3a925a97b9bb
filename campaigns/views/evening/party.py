"""Who is at the table, and how they stand."""

from ...models.counters import Counter
from ..panels import Panel

PARTY = Panel("party", "party/party.html", lambda screen: {}, follows=Counter.PARTY)
PANELS = (PARTY,)
