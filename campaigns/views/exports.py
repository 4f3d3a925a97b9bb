from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..actions.jobs import Order
from ..exchange import character_file, downloads, files
from ..exchange.responses import download
from ..jobs.delivery import send_file
from ..jobs.waiting import outcome_of, slow
from ..models import Job
from ..queries.jobs import jobs_of
from ..queries.records import LOG
from ..queries.sizes import has_much, is_large
from ..queries.snapshot import snapshot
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
    context = {
        "viewer": viewer,
        "has_adjustments": viewer.campaign.adjustments.exists(),
        "jobs": jobs_of(viewer.person).filter(campaign=viewer.campaign),
    }
    return render(request, "imports/export.html", context)


@slow
@require_safe
def campaign(request: HttpRequest, uid: str) -> HttpResponseBase:
    person, complete = known_person(request), "complete" in request.GET
    found = access.campaign(person, uid).campaign
    title = f"A complete copy of {found.name}" if complete else f"The whole of {found.name}"
    order = Order(Job.Kind.CAMPAIGN_FILE, title, {"complete": complete}, found)
    return send_file(request, outcome_of(request, person, order, is_heavy=lambda: is_large(found)))


@slow
@require_safe
def spreadsheet(request: HttpRequest, uid: str, table: str, format: str) -> HttpResponseBase:
    person = known_person(request)
    found = access.campaign(person, uid).campaign
    access.require(table in downloads.TABLES and format in downloads.FORMATS)
    title = f"The {table} of {found.name}, as {format.upper()}"
    order = Order(Job.Kind.SPREADSHEET, title, {"table": table, "format": format}, found)
    made = outcome_of(request, person, order, is_heavy=lambda: is_large(found, LOG))
    return send_file(request, made)


@slow
@require_safe
def everything(request: HttpRequest) -> HttpResponseBase:
    person = known_person(request)
    order = Order(Job.Kind.EVERYTHING, "All your data", {"complete": "complete" in request.GET})
    return send_file(request, outcome_of(request, person, order, is_heavy=lambda: has_much(person)))
