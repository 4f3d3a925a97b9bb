"""The optional tools, a campaign's own tables, and the referee's screen."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from rules.engine import book
from rules.engine.house_rules import DEFAULT_RULES
from rules.engine.tools import Tool

from .. import access
from ..access import Viewer
from ..actions import rolls, tables
from ..exchange.paper import screen_pdf
from ..forms.tools import OwnTableForm, TableToolForm, ToolForm, standard_tools
from ..models import Campaign, OwnTable
from ..queries.tables import own_tables
from .http import download, form_page, one_use_key, posted
from .identity import known_person, person_of


@dataclass(frozen=True)
class Panel:
    form: ToolForm
    odds: list[tuple[str, str]]
    lines: list[Any]
    table: OwnTable | None


@form_page
def tools(request: HttpRequest) -> HttpResponse:
    panels = [_panel(request, form) for form in standard_tools(posted(request))]
    return render(request, "tools/tools.html", {"panels": panels})


@form_page
def campaign_tools(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, data = access.campaign(person_of(request), uid), posted(request)
    panels = [
        _panel(request, TableToolForm(data, table.uid, table.tool), viewer, table)
        for table in own_tables(viewer)
    ]
    panels += [_panel(request, form, viewer) for form in standard_tools(data)]
    return render(request, "tools/campaign.html", {"viewer": viewer, "panels": panels})


def _panel(
    request: HttpRequest,
    form: ToolForm,
    viewer: Viewer | None = None,
    table: OwnTable | None = None,
) -> Panel:
    tool, lines = form.tool(), []
    if tool and form.is_bound and "roll" in request.POST:
        with form.showing_refusals():
            secret = "secret" in request.POST or bool(table and table.secret)
            lines = _roll(request, tool, form.cleaned_data["faces"], viewer, secret)
    odds = [
        (text, f"{float(100 * chance):.0f}%" if chance >= 0.01 or not chance else "under 1%")
        for text, chance in (tool.odds() if tool else ())
    ]
    return Panel(form, odds, lines, table)


def _roll(
    request: HttpRequest, tool: Tool, faces: list[int], viewer: Viewer | None, secret: bool
) -> list[Any]:
    if viewer is None:
        return rolls.roll_tool(tool, faces)
    person, key = known_person(request), one_use_key(request)
    return list(
        rolls.use_tool(person, viewer.campaign, tool, faces=faces, secret=secret, key=key).lines
    )


@form_page
def add_table(request: HttpRequest, uid: str) -> HttpResponse:
    return _table_form(request, access.campaign(person_of(request), uid, referee=True).campaign)


@form_page
def edit_table(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    table = access.table(person, uid)
    if "delete" in request.POST:
        tables.delete_table(person, table)
        messages.success(request, f"Deleted {table.name}. You can undo that under Activity.")
        return redirect("campaign_tools", table.campaign.uid)
    return _table_form(request, table.campaign, table)


def _table_form(
    request: HttpRequest, campaign: Campaign, table: OwnTable | None = None
) -> HttpResponse:
    form, back = (
        OwnTableForm(posted(request), table),
        reverse("campaign_tools", args=[campaign.uid]),
    )
    if form.is_valid():
        with form.showing_refusals():
            sent = {name: form.cleaned_data[name] for name in ("seen", "key")}
            tables.save_table(known_person(request), campaign, form.facts(), table=table, **sent)
            return redirect(back)
    context = {"form": form, "title": "A random table", "back": back, "deletable": table}
    return render(request, "form_page.html", context)


@require_safe
def screen(request: HttpRequest) -> HttpResponse:
    title = "Star Lite referee's screen"
    pdf = screen_pdf(title, DEFAULT_RULES, book.QUIRKS, request.GET.get("paper", ""))
    return download(pdf, title, "pdf")


@require_safe
def campaign_screen(request: HttpRequest, uid: str) -> HttpResponse:
    campaign = access.campaign(person_of(request), uid).campaign
    pdf = screen_pdf(campaign.name, campaign.rules, campaign.quirks, request.GET.get("paper", ""))
    return download(pdf, f"{campaign.name} screen", "pdf")
