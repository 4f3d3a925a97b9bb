"""Printing and sharing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import profile
from ..exchange import sheet_formats
from ..exchange.paper import PAPERS, NoFont, blank_pdf
from ..exchange.paper.limits import MAX_SHEETS, as_many_as_fit
from ..forms.printing import PartyForm
from ..models import Character
from ..presenters.sheet import Sheet, present_for_paper
from ..queries.characters import party
from ..queries.snapshot import snapshot
from .http import download, public_link
from .identity import known_person, person_of


@require_safe
def share(request: HttpRequest, uid: str) -> HttpResponse:
    rights = access.character(person_of(request), uid)
    character = rights.character
    context = {
        "viewer": rights.viewer,
        "character": character,
        "rights": rights,
        "papers": PAPERS,
        "text": sheet_formats.write(present_for_paper(character), "txt").decode(),
        "link": rights.can_edit and public_link(request, "shared_sheet", character.share_token),
    }
    return render(request, "paper/share.html", context)


@require_POST
def set_link(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    on = "off" not in request.POST
    profile.set_link(person, access.character(person, uid, edit=True).character, on=on)
    messages.success(request, "Here is the new link." if on else "That link no longer works.")
    return redirect("character_share", uid)


@require_safe
def sheet_file(request: HttpRequest, uid: str) -> HttpResponse:
    person = person_of(request)
    with snapshot():
        rights = access.character(person, uid)
        sheet = _sheet(rights.character, private=rights.can_edit and "private" in request.GET)
    return _download(request, sheet.build.name, sheet, rights.viewer)


@require_safe
def shared_sheet_file(request: HttpRequest, token: str) -> HttpResponse:
    with snapshot():
        sheet = _sheet(access.shared_sheet(token), private=False)
    return _download(request, sheet.build.name, sheet)


@require_safe
def party_page(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    characters = party(viewer.campaign).values_list("name", "rest")
    context = {
        "viewer": viewer,
        "form": PartyForm(None, viewer.campaign),
        "papers": PAPERS,
        "characters": characters,
        "count": len(characters),
        "most": MAX_SHEETS,
    }
    return render(request, "paper/party.html", context)


@require_safe
def party_file(request: HttpRequest, uid: str) -> HttpResponse:
    """Return the chosen sheets as one file, or a page that offers them in parts."""
    viewer, format = access.campaign(person_of(request), uid), _format(request)
    with snapshot():
        form = PartyForm(request.GET, viewer.campaign)
        if not form.is_valid():
            raise Refusal("Those sheets aren't here any more. Choose again.")
        characters = form.characters().select_related("portrait").prefetch_related("items")
        places = form.places(characters.count())
        too_many = format == "pdf" and len(places) > MAX_SHEETS
        chosen = [] if too_many else characters[places.start : places.stop].iterator(MAX_SHEETS)
        sheets = as_many_as_fit(map(present_for_paper, chosen), format)
    if len(sheets) == len(places):
        return _download(request, _party_file_name(form, places), sheets, viewer)

    if too_many:
        parts = [places[start : start + MAX_SHEETS] for start in range(0, len(places), MAX_SHEETS)]
    else:
        parts = [places[: len(sheets)], places[len(sheets) :]]
    context = {
        "viewer": viewer,
        "form": form,
        "too_many": too_many,
        "count": len(places),
        "most": MAX_SHEETS,
        "parts": [(part.start + 1, part.stop) for part in parts],
    }
    return render(request, "paper/too_many.html", context)


@require_safe
def blank(request: HttpRequest) -> HttpResponse:
    return download(blank_pdf(request.GET.get("paper", "")), "Star Lite blank sheet", "pdf")


def _sheet(character: Character, *, private: bool) -> Sheet:
    access.require(character.character_class)
    return present_for_paper(character, private=private)


def _party_file_name(form: PartyForm, places: range) -> str:
    if form.cleaned_data["first"]:
        return f"{form.campaign.name} {places.start + 1}-{places.stop}"
    return form.campaign.name


def _format(request: HttpRequest) -> str:
    format = request.GET.get("format", "pdf")
    access.require(format in sheet_formats.CONTENT_TYPES)
    return format


def _download(
    request: HttpRequest, name: str, sheets: Sheet | list[Sheet], viewer: Viewer | None = None
) -> HttpResponse:
    format = _format(request)
    try:
        return download(
            sheet_formats.write(sheets, format, request.GET.get("paper", "")), name, format
        )
    except NoFont as refusal:
        return render(request, "paper/no_font.html", {"viewer": viewer, "reason": refusal})
