"""Editing a campaign's own random tables."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from .. import access
from ..access import Viewer
from ..actions import tables
from ..forms.tools import OwnTableForm
from ..models import OwnTable
from .evening.whereabouts import tonight_address
from .http import form_page, posted
from .identity import known_person, person_of


@form_page
def add_table(request: HttpRequest, uid: str) -> HttpResponse:
    return _table_form(request, access.campaign(person_of(request), uid, referee=True))


@form_page
def edit_table(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    table = access.table(person, uid)
    if "delete" in request.POST:
        tables.delete_table(person, table)
        messages.success(request, f"Deleted {table.name}. You can undo that under Manage.")
        return redirect(tonight_address(table.campaign, stage="tables"))
    return _table_form(request, access.member(person, table.campaign), table)


def _table_form(
    request: HttpRequest, viewer: Viewer, table: OwnTable | None = None
) -> HttpResponse:
    campaign = viewer.campaign
    form, back = OwnTableForm(posted(request), table), tonight_address(campaign, stage="tables")
    if form.is_valid():
        with form.showing_refusals():
            person, seen = known_person(request), form.cleaned_data["seen"]
            tables.save_table(person, campaign, form.facts(), table=table, seen=seen)
            return redirect(back)
    context = {
        "viewer": viewer,
        "form": form,
        "title": "A random table",
        "back": back,
        "deletable": table,
    }
    return render(request, "form_page.html", context)
