"""What the referee is showing to the table."""

from ..panels import Panel

PANELS: tuple[Panel, ...] = ()
