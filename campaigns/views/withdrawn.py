"""Where people land when a fight or a ship combat is taken away while they have it open."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from .. import access
from ..models import Fight
from .identity import person_of

View = Callable[..., HttpResponse]
WayOut = Callable[[HttpRequest, str], HttpResponse | None]


def or_else(way_out: WayOut) -> Callable[[View], View]:
    """Return a decorator that answers with `way_out` in place of a 404, if that has an answer."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, uid: str, **more: Any) -> HttpResponse:
            try:
                return view(request, uid, **more)
            except Http404:
                if response := way_out(request, uid):
                    return response
                raise

        return guarded

    return decorate


def leave_fight(request: HttpRequest, uid: str) -> HttpResponse | None:
    """Return a redirect for a member who knew of this fight and can no longer see it.

    A player learns nothing of a fight that has never begun, nor the name of one that has.
    """
    fight = Fight.objects.filter(uid=uid).exclude(state__in=Fight.SHOWN_TO_PLAYERS).first()
    if fight is None:
        return None
    viewer = access.member(person_of(request), fight.campaign)
    if not viewer.is_referee and not fight.has_been_shown:
        return None
    if not fight.is_prepared:
        messages.info(request, "That fight has been deleted.")
        return redirect("fights", viewer.campaign.uid)
    if viewer.is_referee:
        return None
    messages.info(
        request, "The referee took back the start of that fight. It will show here if it begins."
    )
    return redirect(viewer.campaign)
