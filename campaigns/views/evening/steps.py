"""The log of a fight or a ship combat, as `steps/log.html` shows it on the stage."""

from django.core.paginator import Page, Paginator

from ...models import Fight, ShipCombat, Step
from ...queries.fights import steps
from ..panels import Screen

PAGE_SIZE = 30


def log_page(screen: Screen, owner: Fight | ShipCombat) -> "Page[Step]":
    """Return the page of the log that the screen's address picks with `log_page`."""
    assert screen.viewer
    return Paginator(steps(owner, screen.viewer), PAGE_SIZE).get_page(screen.query.get("log_page"))
