"""A party's way through a site, as the feed tells it."""

from dataclasses import replace

from rules.engine.durations import tell_minutes

from ..models import Change
from .feed_lines import FeedLine

_EVENTS = {
    "boarded": ("log-in", "Into {site}"),
    "entered": ("map-pin", "Into {room}"),
    "returned": ("map-pin", "Back to {room}"),
    "searched": ("search", "The party searches {room}"),
    "unlocked": ("lock-open", "A door in {room} is unlocked"),
    "found": ("door-open", "A hidden door is found in {room}"),
    "left": ("log-out", "The party leaves {site}"),
}


def tell_exploring(change: Change, line: FeedLine) -> FeedLine | None:
    """An undone move is left to its summary, since its room may be a secret again."""
    match change.after:
        case {"event": str(event), "site": str(site), "room": str(room)} if (
            event in _EVENTS and not change.undone
        ):
            icon, words = _EVENTS[event]
            news = [f"By {with_the(room)}"] if event == "boarded" else []
            news += _time_passing(change)
            who = words.format(site=site, room=with_the(room))
            return replace(line, icon=icon, who=who, detail=" · ".join(news))
    return None


def _time_passing(change: Change) -> list[str]:
    news = []
    match change.after:
        case {"minutes": int(now), "ended": [*ended]}:
            news.append(f"{tell_minutes(now)} in all")
            for each in ended:
                match each:
                    case {"character": str(name), "effect": str(effect)}:
                        news.append(f"{name}'s {effect} ends")
    return news


def with_the(room: str) -> str:
    """Return "the Chapel" for "Chapel", and "the Heart" for "The Heart"."""
    return f"the {room.removeprefix('The ').removeprefix('the ')}"
