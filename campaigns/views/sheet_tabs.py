"""The sheet's tabs. The open one is named in the address, as `?tab=gear`.

Every tab is drawn every time, since a wide screen shows them all side by side.
"""

from urllib.parse import urlsplit

from django.http import HttpRequest, QueryDict

from ..models import Character
from .http import previous_page

PLAY, GEAR, STORY, NUMBERS = "play", "gear", "story", "numbers"
TABS = (PLAY, GEAR, STORY, NUMBERS)
NAME_ONLY_TABS = (STORY, GEAR)  # with no class, there is nothing to roll or to add up


def tab_url(character: Character, tab: str) -> str:
    url = character.get_absolute_url()
    return f"{url}?tab={tab}" if tab in (GEAR, STORY, NUMBERS) else url


def requested_tab(request: HttpRequest) -> str:
    """Return the tab that the address names or, for a form, the one that it was sent from."""
    if request.method == "POST":
        return QueryDict(urlsplit(previous_page(request)).query).get("tab", "")
    return request.GET.get("tab", "")


def tabs_context(character: Character, wanted: str) -> dict[str, object]:
    """Return the tabs that this character has, and the open one: `wanted`, or else the first."""
    tabs = TABS if character.character_class else NAME_ONLY_TABS
    return {"tabs": tabs, "tab": wanted if wanted in tabs else tabs[0]}
