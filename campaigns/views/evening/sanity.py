"""The sanity checks that end a successful adventure."""

from ...models.counters import Counter
from ..check_rows import check_rows
from ..panels import Context, Panel, Screen
from ..reveals import TEMPLATE, reveal_context


def _checks(screen: Screen) -> Context:
    evening = screen.evening
    if evening is None or evening.session is None or not evening.session.is_closed:
        return {"checks": []}
    refused = screen.shown.get("refused_dice")
    return check_rows(evening.session, evening.viewer, refused, looks_ahead=True)


def _reveal(screen: Screen) -> Context:
    return reveal_context(screen.request, screen.viewer, screen.shown.get("refused_in_reveal"))


CHECKS = Panel("checks", "sanity/table.html", _checks, follows=Counter.CHECKS, reads=("session",))
REVEAL = Panel("reveal", TEMPLATE, _reveal, follows=Counter.CHECKS)
PANELS = (
    CHECKS,
    REVEAL,
)
