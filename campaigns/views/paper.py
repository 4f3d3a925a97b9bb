"""Printing and sharing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine.words import counted

from .. import access
from ..access import Viewer
from ..actions import profile
from ..actions.jobs import Order
from ..exchange import sheet_formats
from ..exchange.paper import PAPERS, NoFont, blank_pdf
from ..exchange.paper.limits import MAX_SHEETS
from ..exchange.responses import download
from ..forms.printing import PartyForm
from ..jobs.delivery import send_file
from ..jobs.waiting import outcome_of, slow
from ..models import Character, Item, Job
from ..presenters.sheet import Sheet, present_for_paper
from ..queries.characters import party
from ..queries.sizes import are_large
from ..queries.snapshot import snapshot
from .http import public_link
from .identity import known_person, person_of

MOST_SHEETS_AT_ONCE = 12  # in a file that is made without a job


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


@slow
@require_safe
def sheet_file(request: HttpRequest, uid: str) -> HttpResponse:
    person = person_of(request)
    with snapshot():
        rights = access.character(person, uid)
        sheet = _sheet(rights.character, private=rights.can_edit and "private" in request.GET)
    return _download(request, sheet.build.name, sheet, rights.viewer)


@slow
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


@slow
@require_safe
def party_file(request: HttpRequest, uid: str) -> HttpResponseBase:
    """Return the chosen sheets as one file, or a page that offers them in parts."""
    person = known_person(request)
    viewer, format = access.campaign(person, uid), _format(request)
    form = PartyForm(request.GET, viewer.campaign)
    characters, places = form.chosen()
    if format == "pdf" and len(places) > MAX_SHEETS:
        parts = [places[start : start + MAX_SHEETS] for start in range(0, len(places), MAX_SHEETS)]
        return _offer_parts(request, viewer, form, parts, too_many=True)

    def is_heavy() -> bool:
        if len(places) > MOST_SHEETS_AT_ONCE:
            return True
        chosen = list(characters.values_list("pk", flat=True))
        items = Item.objects.filter(character__in=chosen)
        return are_large([Character.objects.filter(pk__in=chosen), items])

    asked = {"choice": form.typed(), "format": format, "paper": paper_asked_for(request)}
    title = f"{counted(len(places), 'sheet')} from {viewer.campaign.name}"
    order = Order(Job.Kind.SHEETS, title, asked, viewer.campaign)
    made = outcome_of(request, person, order, is_heavy=is_heavy)
    if fit := made.result.get("fit"):
        return _offer_parts(request, viewer, form, [places[:fit], places[fit:]], too_many=False)
    if reason := made.result.get("no_font"):
        return render(request, "paper/no_font.html", {"viewer": viewer, "reason": reason})
    return send_file(request, made)


def _offer_parts(
    request: HttpRequest, viewer: Viewer, form: PartyForm, parts: list[range], *, too_many: bool
) -> HttpResponse:
    context = {
        "viewer": viewer,
        "form": form,
        "too_many": too_many,
        "count": sum(map(len, parts)),
        "most": MAX_SHEETS,
        "parts": [(part.start + 1, part.stop) for part in parts],
    }
    return render(request, "paper/too_many.html", context)


@slow
@require_safe
def blank(request: HttpRequest) -> HttpResponse:
    return download(blank_pdf(request.GET.get("paper", "")), "Star Lite blank sheet", "pdf")


def _sheet(character: Character, *, private: bool) -> Sheet:
    access.require(character.character_class)
    return present_for_paper(character, private=private)


def paper_asked_for(request: HttpRequest) -> str:
    paper = request.GET.get("paper", "")
    return paper if paper in PAPERS else ""


def _format(request: HttpRequest) -> str:
    format = request.GET.get("format", "pdf")
    access.require(format in sheet_formats.CONTENT_TYPES)
    return format


def _download(
    request: HttpRequest, name: str, sheet: Sheet, viewer: Viewer | None = None
) -> HttpResponse:
    format = _format(request)
    try:
        return download(
            sheet_formats.write(sheet, format, request.GET.get("paper", "")), name, format
        )
    except NoFont as refusal:
        return render(request, "paper/no_font.html", {"viewer": viewer, "reason": refusal})
