"""The copies of pages that a phone keeps, and the list of them."""

import hashlib
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.utils import timezone
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..presenters.attempts import QUICK_DICE
from ..presenters.offline import pages_to_keep, snapshot_of
from ..presenters.sheet import particulars_of, present_sheet
from ..queries.offline import MOST_SHEETS, campaign_to_keep, sheets_to_keep
from .identity import person_of
from .roster import board_context
from .sheet_tabs import PLAY, TABS, SheetTab

ASSETS = ("css/site.css", "css/offline.css", "js/offline.js")


@require_safe
def kept(request: HttpRequest) -> HttpResponse:
    """Return the pages that this browser should keep. It throws away any others that it has."""
    person = person_of(request)
    sheets = sheets_to_keep(person, request.GET.getlist("sheet")[:MOST_SHEETS])
    campaign = campaign_to_keep(person, request.GET.getlist("campaign"))
    # Every copy is fetched afresh for another person, after an upgrade, and otherwise once a day.
    facts = (person and person.pk, [*map(static, ASSETS)], timezone.localdate())
    edition = hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
    pages = [asdict(page) for page in pages_to_keep(sheets, campaign)]
    return JsonResponse({"edition": edition, "pages": pages})


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "offline/home.html")


@require_safe
def sheet(request: HttpRequest, uid: str) -> HttpResponse:
    character = access.character(person_of(request), uid, edit=True).character
    access.require(character.character_class)
    shown = present_sheet(character.kit, particulars_of(character, private=True))
    context = {
        "character": character,
        "sheet": shown,
        "snapshot": snapshot_of(shown, character.uid),
        "tabs": [SheetTab(name, f"?tab={name}", name == PLAY) for name in TABS],
        "quick_dice": QUICK_DICE,
    }
    return render(request, "offline/sheet.html", context)


@require_safe
def roster(request: HttpRequest, uid: str) -> HttpResponse:
    """Return the roster as its read-only link shows it, since none of its buttons would work."""
    campaign = access.campaign(person_of(request), uid).campaign
    return render(request, "offline/roster.html", board_context(request, Viewer(campaign), {}))
