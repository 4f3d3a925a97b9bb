"""The optional tools: their odds, and rolling them."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rules.engine.tools import Tool

from .. import access
from ..access import Viewer
from ..actions import rolls
from ..forms.tools import TableToolForm, ToolForm, standard_tools
from ..models import OwnTable
from ..queries.tables import own_tables
from .http import form_page, posted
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
    person = known_person(request)
    return list(rolls.use_tool(person, viewer.campaign, tool, faces=faces, secret=secret).lines)
