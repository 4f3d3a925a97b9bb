"""The feed of everything that happens. A page that has it is sent only the lines that it lacks."""

import datetime
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from ... import access
from ...models import Change
from ...models.counters import Counter
from ...models.kinds import Kind
from ...presenters.feed import present_feed
from ...queries.evening import Evening, evening_of
from ...queries.feed import Place, Stretch, stretch, this_evening
from ..http import is_htmx
from ..identity import person_of
from ..panels import Context, Panel, Screen
from .box import BOX

__all__ = ["BOX", "FEED", "PANELS", "earlier"]

PAGE_SIZE = 20
ON_A_SHEET = 6  # entries, between games
MOST_REDRAWN = 500  # entries, for someone who has read far back


def _present(screen: Screen) -> Context:
    evening = screen.evening
    if evening is None:
        return {}
    if news := _news(screen, evening):
        return _context(evening, news) | {"has_only_news": True}
    # A reader who has left the top says where their list ends, and gets all of it again.
    if (end := Place.read(screen.held.get("feed.end", ""))) and _held_place(screen, evening):
        held = stretch(evening, MOST_REDRAWN, after=end)
        rest = held.rest or (end if any(end) else None)
        return _context(evening, Stretch(held.happenings, held.top, rest))
    is_folded = evening.session is None and "character" in screen.context
    return _context(evening, this_evening(evening, ON_A_SHEET if is_folded else PAGE_SIZE))


FEED = Panel("feed", "feed/feed.html", _present, follows=Counter.FEED)
PANELS = (FEED, BOX)


def _news(screen: Screen, evening: Evening) -> Stretch | None:
    """Return what follows the page's newest line, unless the list must be drawn again."""
    place = _held_place(screen, evening)
    # At midnight, today's lines become yesterday's.
    is_same_day = screen.held.get("feed.cursor", "").endswith(f" {timezone.localdate()}")
    if screen.is_whole or place is None or not is_same_day:
        return None
    news = stretch(evening, PAGE_SIZE, after=place)
    alters_old_lines = any(
        isinstance(each, Change) and each.kind == Kind.UNDO for each in news.happenings
    )
    return None if news.rest or alters_old_lines else news


def _cursor(evening: Evening, top: Place) -> str:
    return f"{top} {_session_uid(evening)} {timezone.localdate()}"


def _held_place(screen: Screen, evening: Evening) -> Place | None:
    """Return the place in the page's cursor, if that is of this evening's feed."""
    match screen.held.get("feed.cursor", "").split(" "):
        case [place, session, _] if session == _session_uid(evening):
            return Place.read(place)
    return None


def _session_uid(evening: Evening) -> str:
    return evening.session.uid if evening.session else ""


def _context(evening: Evening, shown: Stretch, day_above: datetime.date | None = None) -> Context:
    context: Context = {
        "entries": present_feed(shown.happenings, evening.viewer, day_above=day_above),
        "cursor": _cursor(evening, shown.top),
        "rest": str(shown.rest or ""),
    }
    if shown.rest:
        last_day = timezone.localdate(shown.happenings[-1].created) if shown.happenings else ""
        query = urlencode(
            {"from": str(shown.rest), "day": str(last_day), "session": _session_uid(evening)}
        )
        context["earlier"] = f"{reverse('tonight_earlier', args=[evening.campaign.uid])}?{query}"
    return context


@require_safe
def earlier(request: HttpRequest, uid: str) -> HttpResponse:
    """Answer with older lines: for the foot of the feed, or without scripts as a page."""
    viewer = access.campaign(person_of(request), uid)
    evening = evening_of(viewer, request.GET.get("session", ""))
    older = stretch(evening, PAGE_SIZE, up_to=Place.read(request.GET.get("from", "")))
    template, day_above = "feed/earlier.html", None
    if is_htmx(request):
        template = "feed/entries.html"
        with suppress(ValueError):
            day_above = datetime.date.fromisoformat(request.GET.get("day", ""))
    context = _context(evening, older, day_above) | {"viewer": viewer, "evening": evening}
    return render(request, template, context)
