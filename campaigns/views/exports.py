from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..exchange import character_file, downloads, files
from ..queries.snapshot import snapshot
from .http import download
from .identity import known_person, person_of


@require_safe
def character(request: HttpRequest, uid: str) -> HttpResponse:
    person = person_of(request)
    with snapshot():
        rights = access.character(person, uid)
        data = character_file.write(rights.character, private=rights.can_edit)
    return download(files.write_json(data), rights.character.name, "json")


@require_safe
def campaign_page(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    context = {"viewer": viewer, "has_adjustments": viewer.campaign.adjustments.exists()}
    return render(request, "imports/export.html", context)


@require_safe
def campaign(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    made = downloads.campaign_download(viewer, complete="complete" in request.GET)
    return _send(request, made, viewer.campaign.name)


@require_safe
def spreadsheet(request: HttpRequest, uid: str, table: str, format: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    access.require(table in downloads.TABLES and format in downloads.FORMATS)
    made = downloads.spreadsheet_download(viewer, table, format)
    return _send(request, made, f"{viewer.campaign.name} {table}")


@require_safe
def everything(request: HttpRequest) -> HttpResponse:
    made = downloads.everything_download(known_person(request), complete="complete" in request.GET)
    return _send(request, made, "My Star Lite data")


def _send(request: HttpRequest, made: downloads.Download, name: str) -> HttpResponse:
    """A download leaves the page as it is, so its name says at once if it isn't whole."""
    if made.notices:
        messages.warning(request, f"About your download of {name}: {' '.join(made.notices)}")
    return download(made.content, f"{name} (shortened)" if made.is_shortened else name, made.format)
