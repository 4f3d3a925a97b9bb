import datetime

from django.test import Client
from django.urls import reverse
from icalendar import Calendar


def test_a_calendar_with_no_plans_still_has_a_component(table):
    table.add("Mara", "Rook")
    seat = table.seat("Mara")
    feed = Calendar.from_ical(Client().get(reverse("calendar", args=[seat.calendar_token])).content)
    [zone] = feed.subcomponents
    assert (zone.name, zone["tzid"]) == ("VTIMEZONE", "UTC")
    [all_year] = zone.subcomponents
    assert all_year.decoded("dtstart").tzinfo is None
    assert all_year["tzoffsetfrom"].td == all_year["tzoffsetto"].td == datetime.timedelta(0)
