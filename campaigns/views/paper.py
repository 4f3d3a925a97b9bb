"""Printing and sharing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..actions import profile
from ..exchange import sheet_formats
from ..exchange.paper import PAPERS, NoFont, blank_pdf
from ..models import Character
from ..presenters.sheet import Sheet, present_for_paper
from ..queries.characters import party
from .http import download, public_link
from .identity import known_person, person_of


@require_safe
def share(request: HttpRequest, uid: str) -> HttpResponse:
    rights = access.character(person_of(request), uid)
    character = rights.character
    context = {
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
    rights = access.character(person_of(request), uid)
    return _one(request, rights.character, private=rights.can_edit and "private" in request.GET)


@require_safe
def shared_sheet_file(request: HttpRequest, token: str) -> HttpResponse:
    return _one(request, access.shared_sheet(token), private=False)


@require_safe
def party_page(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    context = {"viewer": viewer, "papers": PAPERS, "characters": party(viewer.campaign)}
    return render(request, "paper/party.html", context)


@require_safe
def party_file(request: HttpRequest, uid: str) -> HttpResponse:
    campaign = access.campaign(person_of(request), uid).campaign
    characters = party(campaign).select_related("portrait").prefetch_related("items")
    if "resting" not in request.GET:
        characters = characters.filter(rest=0)
    return _download(request, campaign.name, [present_for_paper(c) for c in characters])


@require_safe
def blank(request: HttpRequest) -> HttpResponse:
    return download(blank_pdf(request.GET.get("paper", "")), "Star Lite blank sheet", "pdf")


def _one(request: HttpRequest, character: Character, *, private: bool) -> HttpResponse:
    access.require(character.character_class)
    return _download(request, character.name, present_for_paper(character, private=private))


def _download(request: HttpRequest, name: str, sheets: Sheet | list[Sheet]) -> HttpResponse:
    format = request.GET.get("format", "pdf")
    access.require(format in sheet_formats.CONTENT_TYPES)
    try:
        return download(
            sheet_formats.write(sheets, format, request.GET.get("paper", "")), name, format
        )
    except NoFont as refusal:
        return render(request, "paper/no_font.html", {"reason": refusal})
