"""A campaign's planned sessions as an iCalendar feed."""

import datetime
from collections.abc import Callable, Iterable

from ..models import Campaign, Session

USUAL_LENGTH = datetime.timedelta(hours=4)


def calendar_feed(
    campaign: Campaign, sessions: Iterable[Session], absolute: Callable[[str], str]
) -> bytes:
    # icalendar is slow to import, and rarely needed.
    from icalendar import Calendar, Event, Timezone, TimezoneStandard

    feed = Calendar()
    for name, value in (
        ("prodid", "-//Star Lite//EN"),
        ("version", "2.0"),
        ("x-wr-calname", campaign.name),
    ):
        feed.add(name, value)
    # A calendar must hold at least one component (RFC 5545, section 3.6), even with no plans.
    utc, all_year = Timezone(tzid="UTC"), TimezoneStandard()
    all_year.add("dtstart", datetime.datetime(1970, 1, 1))  # noqa: DTZ001 (the RFC wants it local)
    all_year.add("tzoffsetfrom", datetime.timedelta(0))
    all_year.add("tzoffsetto", datetime.timedelta(0))
    utc.add_component(all_year)
    feed.add_component(utc)
    for session in sessions:
        event = Event()
        properties = {
            "uid": f"{session.uid}@starlite",
            "dtstamp": campaign.changed,
            "sequence": campaign.revision,  # Calendars ignore an update unless this has risen.
            "dtstart": session.starts,
            "duration": USUAL_LENGTH,
            "summary": f"{campaign.name}: {session.title}" if session.title else campaign.name,
            "description": session.notes if session.is_planned else session.plan_notes,
            "url": absolute(session.get_absolute_url()),
            "status": "CANCELLED" if session.state == Session.State.CANCELLED else "CONFIRMED",
        }
        for name, setting in properties.items():
            event.add(name, setting)
        feed.add_component(event)
    content: bytes = feed.to_ical()
    return content
