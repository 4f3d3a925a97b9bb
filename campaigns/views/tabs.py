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
    # A page is in the first tab that has a beginning of its route's name here.
    holds: tuple[str, ...]


TABS = (
    Tab(
        "roster",
        "Roster",
        "users",
        (
            "roster",
            "timeline",
            "table",
            "forecast",
            "hall",
            "sheet",
            "character",
            "item",
            "player_build",
        ),
    ),
    Tab(
        "tonight",
        "Tonight",
        "dices",
        (
            *("tonight", "rolls", "fight", "combatant", "step", "monster"),
            *("ship", "stash", "campaign_tools", "own_table", "market", "explore", "quick_roll"),
        ),
    ),
    Tab("sessions", "Sessions", "scroll-text", ("session", "check", "schedule", "plan", "scene")),
    Tab("journal", "Journal", "book-open", ("journal", "entry", "site", "campaign_search")),
    Tab(
        "manage",
        "Manage",
        "settings",
        (
            *("manage", "settings", "player", "invite", "house_rules", "activity", "undo"),
            *("party", "discord", "campaign_export", "campaign_import", "campaign_state"),
            *("upload", "job", "own_rules", "rulebook"),
        ),
    ),
)


@register.simple_tag
def campaign_tabs(request: HttpRequest) -> list[tuple[Tab, bool]]:
    """Return each tab, and whether this page is in it."""
    route = (request.resolver_match and request.resolver_match.url_name) or ""
    current = next((tab for tab in TABS if route.startswith(tab.holds)), None)
    return [(tab, tab is current) for tab in TABS]
