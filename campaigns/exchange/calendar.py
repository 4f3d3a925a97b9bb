"""A campaign's planned sessions as an iCalendar feed."""

import datetime
from collections.abc import Callable, Iterable

from ..models import Campaign, Session

USUAL_LENGTH = datetime.timedelta(hours=4)


def calendar_feed(
    campaign: Campaign, sessions: Iterable[Session], absolute: Callable[[str], str]
) -> bytes:
    from icalendar import Calendar, Event  # slow to import, and rarely needed

    feed = Calendar()
    for name, value in (
        ("prodid", "-//Star Lite//EN"),
        ("version", "2.0"),
        ("x-wr-calname", campaign.name),
    ):
        feed.add(name, value)
    for session in sessions:
        event = Event()
        properties = {
            "uid": f"{session.uid}@starlite",
            "dtstamp": campaign.changed,
            "sequence": campaign.revision,  # calendars ignore an update unless this has risen
            "dtstart": session.starts,
            "duration": USUAL_LENGTH,
            "summary": f"{campaign.name}: {session.title}" if session.title else campaign.name,
            "description": session.notes if session.is_planned else "",
            "url": absolute(session.get_absolute_url()),
            "status": "CANCELLED" if session.state == Session.State.CANCELLED else "CONFIRMED",
        }
        for name, setting in properties.items():
            event.add(name, setting)
        feed.add_component(event)
    content: bytes = feed.to_ical()
    return content
