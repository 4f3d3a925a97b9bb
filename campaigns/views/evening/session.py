"""Starting and ending a session without leaving Tonight."""

from ...models.counters import Counter
from ..panels import Panel

HEAD = Panel("evening-head", "tonight/head.html", lambda screen: {})
UNDO = Panel("undo", "tonight/undo.html", lambda screen: {}, follows=Counter.PAGE)
START = Panel("start", "tonight/start.html", lambda screen: {})
ENDING = Panel("ending", "tonight/ending.html", lambda screen: {})
PANELS = (
    HEAD,
    UNDO,
    START,
    ENDING,
)
