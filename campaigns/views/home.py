from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from rules.engine import book
from rules.engine.house_rules import DEFAULT_RULES

from ..queries.campaigns import seats_of
from ..queries.characters import characters_of
from .identity import person_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    seats = seats_of(person_of(request))
    context = {"seat": seats[0] if seats else None, "book": book, "defaults": DEFAULT_RULES}
    return render(request, "home.html", context)


@require_safe
def landing(request: HttpRequest) -> HttpResponse:
    """Redirect someone who has just signed in to their roster, their characters or home."""
    person = person_of(request)
    if seats := seats_of(person):
        return redirect(seats[0].campaign)
    return redirect("characters" if characters_of(person).exists() else "home")
