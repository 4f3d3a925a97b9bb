"""The sheet's tabs. The open one is named in the address, as `?tab=gear`.

Every tab is drawn every time, since a wide screen shows them all side by side.
"""

from dataclasses import dataclass

from ..models import Character
from .panels import Screen

PLAY, GEAR, STORY, NUMBERS = "play", "gear", "story", "numbers"
MAP, PARTY, FEED = "map", "party", "feed"
TABS = (PLAY, GEAR, STORY, NUMBERS)
TABS_AT_A_TABLE = (PARTY, PLAY, FEED, GEAR, STORY, NUMBERS)  # each is one swipe from Play
NAME_ONLY_TABS = (STORY, GEAR)  # with no class, there is nothing to roll or to add up


@dataclass(frozen=True)
class SheetTab:
    name: str
    url: str
    is_default: bool


def tab_url(character: Character, tab: str) -> str:
    url = character.get_absolute_url()
    return f"{url}?tab={tab}" if tab in (GEAR, STORY, NUMBERS) else url


def tabs_context(
    screen: Screen, character: Character, *, is_at_a_table: bool, has_a_map: bool = False
) -> dict[str, object]:
    """Return the tabs that this character has, and the name of the open one."""
    names: tuple[str, ...] = TABS_AT_A_TABLE if is_at_a_table else TABS
    if has_a_map:
        names = (MAP, *names)
    default = PLAY
    if not character.character_class:
        names, default = NAME_ONLY_TABS, STORY
    # Links into Tonight name one of its columns, two of which are tabs here.
    wanted = screen.query.get("tab") or screen.query.get("column")

    def tabs() -> list[SheetTab]:  # This is called only when the whole screen is drawn.
        addresses = (screen.address(tab="" if n == default else n, column="") for n in names)
        return [SheetTab(n, url, n == default) for n, url in zip(names, addresses, strict=True)]

    return {"tabs": tabs, "tab": wanted if wanted in names else default}
