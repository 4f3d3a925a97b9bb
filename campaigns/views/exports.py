from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..exchange import character_file, downloads, files
from .http import download
from .identity import known_person, person_of


@require_safe
def character(request: HttpRequest, uid: str) -> HttpResponse:
    rights = access.character(person_of(request), uid)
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
    content, format = downloads.campaign(viewer)
    return download(content, viewer.campaign.name, format)


@require_safe
def spreadsheet(request: HttpRequest, uid: str, table: str, format: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    access.require(table in downloads.TABLES and format in downloads.FORMATS)
    content = downloads.spreadsheet(viewer, table, format)
    return download(content, f"{viewer.campaign.name} {table}", format)


@require_safe
def everything(request: HttpRequest) -> HttpResponse:
    return download(downloads.everything(known_person(request)), "My Star Lite data", "zip")
