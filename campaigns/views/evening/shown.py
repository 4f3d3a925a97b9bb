"""What the referee is showing to the table. Each browser remembers what it has put away."""

from typing import NamedTuple

from django import template
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from ... import access
from ...actions.showing import stop_showing
from ...models import Campaign, Showing
from ...models.counters import Counter
from ...queries.evening import evening_of
from ...queries.showings import is_anything_on_show, on_show, showings
from ..http import is_htmx, previous_page
from ..identity import known_person, person_of
from ..panels import Context, Panel, Screen, come_back, is_from_a_screen, show_here
from .whereabouts import senders_evening, tonight_address


class _Memory(NamedTuple):
    """What one browser has done with a campaign's showings."""

    put_away: int = 0  # the id of the latest showing that it put away
    opened: str = ""  # the tag of any that it has opened since


def _memory(request: HttpRequest, campaign: Campaign) -> _Memory:
    return _Memory(*request.session.get(f"shown {campaign.uid}", ()))


def _present(screen: Screen) -> Context:
    if screen.evening is None:
        return {}
    campaign, viewer = screen.evening.campaign, screen.evening.viewer
    put_away, opened = _memory(screen.request, campaign)
    # Most campaigns have never shown anything, and are spared the query.
    current = (
        on_show(campaign, screen.evening.table) if Counter.SHOWN in campaign.counters else None
    )
    if current and current.pk > put_away:
        return {"showing": current, "is_on_show": True, "is_folded": viewer.is_referee}
    showing = showings(campaign).filter(tag=opened).first() if opened else None
    return {"showing": showing, "is_on_show": showing is not None and showing == current}


SHOWN = Panel("shown", "journal/shown.html", _present, follows=Counter.SHOWN)
PANELS = (SHOWN,)


def shown_notice(context: template.Context) -> SafeString:
    """Return what leads a player to a showing, on a campaign's pages that don't hold it."""
    viewer, request = context.get("viewer"), context.get("request")
    if not (viewer and request and viewer.seats) or viewer.is_referee or "screen" in context:
        return SafeString()
    if not is_anything_on_show(viewer.campaign):
        return SafeString()
    showing = on_show(viewer.campaign, evening_of(viewer).table)
    if showing is None or showing.pk <= _memory(request, viewer.campaign).put_away:
        return SafeString()
    values = {"viewer": viewer, "showing": showing, "csrf_token": context.get("csrf_token")}
    return render_to_string("journal/shown_notice.html", values)


@require_POST
def open_or_close(request: HttpRequest, uid: str) -> HttpResponse:
    """Open or put away, in this browser only, the showing whose tag is `open` or `close`."""
    campaign = access.campaign(person_of(request), uid).campaign
    put_away, opened = _memory(request, campaign).put_away, ""
    if closed := _tagged(campaign, request.POST.get("close", "")):
        put_away = max(put_away, closed.pk)
    elif wanted := _tagged(campaign, request.POST.get("open", "")):
        put_away, opened = campaign.showings.latest("id").pk, wanted.tag
    elif "open" in request.POST:
        messages.info(request, "That is no longer there to open.")
    request.session[f"shown {campaign.uid}"] = put_away, opened
    if "stay" in request.POST:
        return redirect(previous_page(request))
    if is_htmx(request) and is_from_a_screen(request):
        return show_here(request, tonight_address(campaign), redraw=[SHOWN.name])
    return come_back(request, tonight_address(campaign))


def _tagged(campaign: Campaign, tag: str) -> Showing | None:
    return showings(campaign).filter(tag=tag).first() if tag.isalnum() else None


@require_POST
def stop(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    session = senders_evening(request, viewer).session
    stop_showing(person, viewer.campaign, request.POST.get("showing", ""), session=session)
    request.session[f"shown {uid}"] = _memory(request, viewer.campaign).put_away, ""
    return come_back(request, tonight_address(viewer.campaign))
