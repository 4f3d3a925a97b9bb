"""The dialog that offers a player their sanity die, shows the result, and asks who plays next."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template import Context
from django.template.loader import get_template
from django.urls import is_valid_path
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from .. import access
from ..access import Viewer
from ..actions import reveals
from ..forms.checks import DiceForm
from ..models import Session
from ..presenters.reveals import present_reveal
from ..queries.reveals import check_to_reveal
from .http import previous_page
from .identity import known_person
from .panels import come_back

TEMPLATE = "sanity/reveal.html"
FROM_THE_REVEAL = "reveal"  # a field that the dialog's forms send
PUT_OFF = "checks_put_off"  # in the browser's session: the uid of the game whose die can wait
# The routes that draw the dialog without being screens. Refused dice draw the session's page.
PLAIN_PAGES = ("roster", "session", "check_enter")
_PLAIN = SafeString('id="reveal"')


def reveal_context(
    request: HttpRequest, viewer: Viewer | None, refused: DiceForm | None = None
) -> dict[str, object]:
    """Return the template's values. `refused` holds dice that were typed into the dialog."""
    if viewer is None:
        return {"reveal": None}
    put_off, showing = request.session.get(PUT_OFF, ""), request.headers.get("X-Reveal", "")
    check = check_to_reveal(viewer, put_off=put_off, showing=showing)
    if check is None:
        return {"reveal": None}
    if refused is None or refused.check_uid != check.uid:
        refused = DiceForm(None, check.uid, check.rest_sides, in_reveal=True)
    return {"reveal": present_reveal(check, viewer), "reveal_form": refused}


def reveal_tag(context: Context) -> SafeString:
    """Return the dialog's place on one of the `PLAIN_PAGES`, and nothing on any other."""
    viewer, request = context.get("viewer"), context.get("request")
    if not viewer or viewer.is_referee or "screen" in context or request is None:
        return SafeString()
    if not request.resolver_match or request.resolver_match.url_name not in PLAIN_PAGES:
        return SafeString()
    values = reveal_context(request, viewer, context.get("refused_in_reveal"))
    with context.push(values, panel=_PLAIN):
        drawn: SafeString = get_template(TEMPLATE).template.render(context)  # type: ignore[attr-defined]
        return drawn


def reveal_alone(request: HttpRequest, viewer: Viewer, refused: DiceForm) -> HttpResponse:
    """Return just the dialog, for htmx to put in its place on a page that isn't a screen."""
    values = reveal_context(request, viewer, refused) | {"viewer": viewer, "panel": _PLAIN}
    response = render(request, TEMPLATE, values)
    response["HX-Retarget"], response["HX-Reswap"] = "#reveal", "morph"
    return response


def go_back(request: HttpRequest, session: Session) -> HttpResponse:
    """Return a redirect to the screen or the roster that sent a form, or else to its session."""
    here = previous_page(request)
    page = is_valid_path(urlsplit(here).path)
    if FROM_THE_REVEAL in request.POST and page and page.url_name == "roster":
        return redirect(here)
    return come_back(request, session)


@require_POST
def seen(request: HttpRequest, uid: str) -> HttpResponse:
    """Note that the player has seen the result or, with `later`, has put off the die."""
    person, is_put_off = known_person(request), "later" in request.POST
    _, check = access.check(person, uid)
    reveals.mark_seen(person, check, only_earlier=is_put_off)
    if is_put_off:
        request.session[PUT_OFF] = check.session.uid
    return go_back(request, check.session)


@require_POST
def play_next(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, check = access.check(person, uid)
    player = check.character.player
    assert player
    if "roll" in request.POST:
        character = reveals.roll_next(person, player)
        messages.success(request, f"{character.name} joins {player.name}, and plays next.")
    else:
        character = reveals.choose_next(person, player, request.POST.get("character", ""))
        messages.success(request, f"{player.name} plays {character.name} next.")
    return go_back(request, check.session)
