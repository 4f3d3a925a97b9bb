"""Screens: pages that are made of panels, and are answered with only the panels that changed.

A screen's view returns a `Screen`, whose template places each panel with `{% panel "party" %}`:

    PARTY = Panel("party", "tonight/party.html", present_party, follows=Counter.PARTY)

    @screen_view
    def tonight(request: HttpRequest, query: QueryDict, uid: str) -> Screen: ...

A view that writes ends with `come_back`, or with `show_here` if it has something to show. The
browser says in a header which counters its panels were drawn at, and gets those that have moved,
along with the one that sent the form. Without that header, the answer is the whole page.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render, resolve_url
from django.views.decorators.http import require_safe

from ..access import Viewer
from ..models.base import new_uid
from ..models.counters import Counter
from ..queries.evening import Evening
from .http import is_refresh, previous_page, route_of

Context = dict[str, Any]
ONE_PANEL = "panel"  # `?panel=party` is a panel's own address
PICKED = "picked"  # names the parts of a link's query that the link is about


@dataclass(frozen=True)
class Panel:
    name: str  # which is also its element's id
    template: str  # whose outermost element carries `{{ panel }}`
    present: Callable[["Screen"], Context]  # called only when the panel is drawn
    follows: Counter | None = None
    reads: tuple[str, ...] = ()  # the parts of the address's query that it depends on


@dataclass
class Screen:
    request: HttpRequest
    path: str
    query: QueryDict  # The screen's own. When it answers a form, the request's is another.
    template: str
    panels: Sequence[Panel]  # one that holds others comes before them
    evening: Evening | None  # None on the sheet of a character outside any campaign
    context: Context = field(default_factory=dict)  # for every panel, so keep it cheap
    shown: Context = field(default_factory=dict)  # a refused form or a result, for this answer only
    drawn: set[str] = field(default_factory=set)
    spent_cookies: list[str] = field(default_factory=list)  # which held something to show once
    is_whole: bool = True
    spares_sender: bool = False  # Its form looks as it did, and needs only a new one-use key.

    @property
    def viewer(self) -> Viewer | None:
        return self.evening.viewer if self.evening else None

    @property
    def held(self) -> dict[str, str]:
        """Return what the browser says it has: each panel's counter, and `<name>.cursor`s."""
        return _held_by(self.request)

    def address(self, **picks: str) -> str:
        here = f"{self.path}?{self.query.urlencode()}"
        return with_picks(here, {ONE_PANEL: "", PICKED: "", **picks})

    def link(self, **picks: str) -> str:
        """Return an address that changes these picks, and leaves any made after it was drawn."""
        return self.address(**picks, **{PICKED: " ".join(picks)})

    def has_moved(self, name: str, counter: Counter | None) -> bool:
        if counter is None or self.viewer is None:
            return False
        return _has_moved(self.held.get(name), self.viewer, counter)


def counter_of(viewer: Viewer, counter: Counter) -> tuple[str, int]:
    """Return the name under which this viewer follows a counter, and its value."""
    name = counter.name_for(referee=viewer.is_referee)
    return name, viewer.campaign.counters.get(name, 0)


def _has_moved(drawn_at: str | None, viewer: Viewer, counter: Counter) -> bool:
    _, value = counter_of(viewer, counter)
    return drawn_at != str(value)


def lacks_only(request: HttpRequest, viewer: Viewer, wanted: Panel, among: Iterable[Panel]) -> bool:
    """Return whether this is a refresh from a page whose other panels are all up to date."""
    held = _held_by(request)
    followed = {"live": Counter.SCREEN} | {panel.name: panel.follows for panel in among}
    moved = {
        name
        for name, counter in followed.items()
        if counter and name in held and _has_moved(held[name], viewer, counter)
    }
    return is_refresh(request) and "live" in held and moved == {wanted.name}


def _held_by(request: HttpRequest) -> dict[str, str]:
    if "panels_held" not in vars(request):
        sent = parse_qsl(request.headers.get("X-Panels", ""), keep_blank_values=True)
        vars(request)["panels_held"] = dict(sent)
    held: dict[str, str] = vars(request)["panels_held"]
    return held


def screen_view(build: Callable[..., Screen]) -> Callable[..., HttpResponse]:
    @require_safe
    @wraps(build)
    def view(request: HttpRequest, **arguments: str) -> HttpResponse:
        return _answer(build(request, _query_asked_for(request), **arguments))

    view.build_screen = build  # type: ignore[attr-defined]
    return view


def is_from_a_screen(request: HttpRequest) -> bool:
    return _builder_of(previous_page(request)) is not None


def come_back(request: HttpRequest, otherwise: str | Model, **picks: str) -> HttpResponse:
    """Redirect to the screen that a form was sent from, with `picks` laid over its query.

    A form that came from anywhere else, or from a script, leads to `otherwise`.
    """
    here = previous_page(request)
    return redirect(with_picks(here, picks) if _builder_of(here) else resolve_url(otherwise))


def show_here(
    request: HttpRequest, otherwise: str | Model, redraw: Sequence[str] = (), **shown: object
) -> HttpResponse:
    """Answer a form with its screen, or else the screen at `otherwise`, showing these values.

    They replace the presenters' values of the same names. `redraw` names any panels that show
    them, other than the form's own.
    """
    return _answer(_screen_showing(request, otherwise, shown), redraw)


def show_beside_form(
    request: HttpRequest, otherwise: str | Model, redraw: Sequence[str], **shown: object
) -> HttpResponse:
    """Answer as `show_here` does, but don't redraw the form unless it is showing an error."""
    screen = _screen_showing(request, otherwise, shown)
    screen.spares_sender = "refused" not in screen.held
    return _answer(screen, redraw)


def _screen_showing(request: HttpRequest, otherwise: str | Model, shown: Context) -> Screen:
    here = previous_page(request)
    screen = _screen_at(request, here if _builder_of(here) else resolve_url(otherwise))
    screen.shown |= shown
    return screen


def panels_for_redirect(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Spare a screen the second round trip, when a form's redirect leads back to it."""
    if response.status_code != 302 or "X-Panels" not in request.headers:
        return response
    address = response["Location"]
    if urlsplit(address).path != urlsplit(previous_page(request)).path or not _builder_of(address):
        return response
    answer = _answer(_screen_at(request, address))
    answer.cookies.update(response.cookies)
    return answer


def with_picks(address: str, picks: dict[str, str]) -> str:
    """Return the address with these values in its query. An empty one is taken out."""
    parts = urlsplit(address)
    query = QueryDict(parts.query, mutable=True)
    for name, value in picks.items():
        query.setlist(name, [value] if value else [])
    text = query.urlencode()
    return f"{parts.path}?{text}" if text else parts.path


def _query_asked_for(request: HttpRequest) -> QueryDict:
    """Return the request's query or, for a link on a screen, the screen's with the link's picks."""
    if PICKED not in request.GET or "X-Panels" not in request.headers:
        return request.GET
    picks = {name: request.GET.get(name, "") for name in str(request.GET[PICKED]).split()}
    return QueryDict(urlsplit(with_picks(previous_page(request), picks)).query)


def _builder_of(address: str) -> Callable[..., Screen] | None:
    route = route_of(urlsplit(address).path)
    return getattr(route.func, "build_screen", None) if route else None


def _screen_at(request: HttpRequest, address: str) -> Screen:
    parts = urlsplit(address)
    route = route_of(parts.path)
    assert route, f"{address} isn't a screen"
    build: Callable[..., Screen] = vars(route.func)["build_screen"]
    return build(request, QueryDict(parts.query), **route.kwargs)


def _answer(screen: Screen, redraw: Sequence[str] = ()) -> HttpResponse:
    request = screen.request
    context = {"screen": screen, "evening": screen.evening, "viewer": screen.viewer}
    context |= screen.context | screen.shown
    was = QueryDict(urlsplit(previous_page(request)).query)
    names = _panels_to_send(screen, was, redraw)
    if names is None:
        response = render(request, screen.template, context)
    else:
        screen.is_whole = False
        response = render(request, "components/panels.html", context | {"names": names})
        response["HX-Reswap"] = "none"  # Each panel finds its own place.
        if screen.spares_sender and screen.held.get("from") not in names:
            response["X-Key"] = new_uid()
    if screen.held and screen.query != was and not is_refresh(request):
        response["X-Address"] = screen.address()
    for name in screen.spent_cookies:
        response.delete_cookie(name, samesite="Lax")
    return response


def _panels_to_send(screen: Screen, was: QueryDict, redraw: Sequence[str]) -> list[str] | None:
    """Return the names of the panels that the browser lacks, or None for the whole screen."""
    held, names = screen.held, [panel.name for panel in screen.panels]
    if screen.query.get(ONE_PANEL) in names:
        return [str(screen.query[ONE_PANEL])]
    sender = held.get("from")
    is_from_the_frame = sender not in names and not is_refresh(screen.request)
    if not held or is_from_the_frame or screen.has_moved("live", Counter.SCREEN):
        return None
    return [
        panel.name
        for panel in screen.panels
        if panel.name in held
        if panel.name in redraw
        or (panel.name == sender and not screen.spares_sender)
        or screen.has_moved(panel.name, panel.follows)
        or any(screen.query.get(name) != was.get(name) for name in panel.reads)
    ]
