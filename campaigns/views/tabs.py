"""A campaign's five tabs, and which of them each page is in."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest

register = template.Library()


@dataclass(frozen=True)
class Tab:
    route: str
    label: str
    icon: str
    # A page is in this tab if its route's name starts with one of these.
    holds: tuple[str, ...] = ()


ROSTER = Tab("roster", "Roster", "users")
TABS = (
    ROSTER,
    Tab(
        "tonight",
        "Tonight",
        "dices",
        (
            *("tonight", "rolls", "fight", "combatant", "step", "monster"),
            *("ship", "stash", "campaign_tools", "own_table"),
        ),
    ),
    Tab("sessions", "Sessions", "scroll-text", ("session", "check", "schedule", "plan", "scene")),
    Tab("journal", "Journal", "book-open", ("journal", "entry", "campaign_search")),
    Tab(
        "manage",
        "Manage",
        "settings",
        (
            *("manage", "settings", "players", "invite", "house_rules", "activity", "undo"),
            *("party", "discord", "campaign_export", "campaign_import", "campaign_state"),
            *("upload", "player_remove", "player_role"),
        ),
    ),
)


@register.simple_tag
def campaign_tabs(request: HttpRequest) -> list[tuple[Tab, bool]]:
    """Return each tab, and whether this page is in it. Characters' pages are in the roster's."""
    route = (request.resolver_match and request.resolver_match.url_name) or ""
    if route == "player":
        route = "players"
    current = next((tab for tab in TABS if route.startswith(tab.holds)), ROSTER)
    return [(tab, tab is current) for tab in TABS]
