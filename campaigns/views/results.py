"""Showing a roll to whoever made it, once. The result travels in the roll's own response.

Without JavaScript that response is a redirect, so a cookie carries it to the next page.
"""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse

from ..access import CharacterAccess
from ..models import Roll, Step
from ..presenters.results import ResultCard, present_result
from ..queries.playing import own_roll_or_step
from .http import is_htmx
from .identity import known_person, note_rights
from .panels import Screen, come_back, show_beside_form, show_here

COOKIE, COOKIE_SECONDS = "starlite_result", 30


def show_result(
    request: HttpRequest,
    rights: CharacterAccess,
    made: Roll | Step,
    *,
    is_form_unchanged: bool = False,
) -> HttpResponse:
    character = rights.character
    if is_htmx(request):
        if isinstance(made, Roll):
            _spare_another_check(request, rights, made)
        card = present_result(made, is_referee=rights.is_referee)
        show = show_beside_form if is_form_unchanged else show_here
        response = show(request, character, ["result"], result=card)
    else:
        response = come_back(request, character)
        value = f"{character.uid}.{made.uid}"
        response.set_cookie(COOKIE, value, COOKIE_SECONDS, httponly=True, samesite="Lax")
    response.shows_result = True  # type: ignore[attr-defined]
    return response


def _spare_another_check(request: HttpRequest, rights: CharacterAccess, roll: Roll) -> None:
    character, campaign = roll.character, roll.campaign
    if character and campaign and rights.viewer and rights.viewer.campaign == campaign:
        viewer = replace(rights.viewer, campaign=campaign)
        note_rights(request, replace(rights, character=character, viewer=viewer))


def show_refusal(request: HttpRequest, rights: CharacterAccess, **form: object) -> HttpResponse:
    """Answer a refused roll, and take the last result away so that it can't pass for this one's."""
    return show_here(request, rights.character, redraw=["result"], result=None, **form)


def result_from_cookie(screen: Screen, rights: CharacterAccess) -> ResultCard | None:
    request = screen.request
    character_uid, _, uid = request.COOKIES.get(COOKIE, "").partition(".")
    if character_uid != rights.character.uid or is_htmx(request):
        return None
    screen.spent_cookies.append(COOKIE)
    made = own_roll_or_step(known_person(request), uid)
    return present_result(made, is_referee=rights.is_referee) if made else None
