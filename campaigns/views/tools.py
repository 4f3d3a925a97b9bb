"""The optional tools: their odds, and rolling them."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from .. import access
from ..access import Viewer
from ..actions import rolls
from ..forms.tools import TableToolForm, ToolForm, standard_tools
from ..models import OwnTable
from ..queries.tables import own_tables
from . import roll_memory
from .http import form_page
from .identity import known_person, person_of


@dataclass(frozen=True)
class Panel:
    form: ToolForm
    odds: list[tuple[str, str]]
    lines: list[Any]  # of the roll just made, if there was one
    is_secret: bool
    table: OwnTable | None


@form_page
def tools(request: HttpRequest) -> HttpResponse:
    forms = standard_tools(roll_memory.tool_values(request))
    panels = [_panel(request, form) for form in forms]
    return render(request, "tools/tools.html", {"panels": panels})


@form_page
def campaign_tools(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, values = access.campaign(person_of(request), uid), roll_memory.tool_values(request)
    panels = [
        _panel(request, TableToolForm(values, table.uid, table.tool), viewer, table)
        for table in own_tables(viewer)
    ]
    panels += [_panel(request, form, viewer) for form in standard_tools(values)]
    context = {"viewer": viewer, "panels": panels, "in_secret": roll_memory.in_secret(request)}
    return render(request, "tools/campaign.html", context)


def _panel(
    request: HttpRequest,
    form: ToolForm,
    viewer: Viewer | None = None,
    table: OwnTable | None = None,
) -> Panel:
    tool, lines = form.tool(), []
    is_always_secret = bool(table and table.secret)
    is_secret = is_always_secret or "secret" in request.POST
    if request.POST.get("tool") == form.slug:
        if viewer and viewer.is_referee and not is_always_secret:  # which has no switch to send
            roll_memory.keep_secret_switch(request)
        if tool and "roll" in request.POST:
            with form.showing_refusals():
                faces = form.cleaned_data["faces"]
                if viewer:
                    person, campaign = known_person(request), viewer.campaign
                    roll = rolls.use_tool(person, campaign, tool, faces=faces, secret=is_secret)
                    lines = roll.lines
                else:
                    lines = rolls.roll_tool(tool, faces)
                form.retype("faces", "")  # real dice are for one roll
        if not form.errors:
            roll_memory.keep_tool(request, form)
    odds = [
        (text, f"{float(100 * chance):.0f}%" if 100 * chance >= 1 or not chance else "under 1%")
        for text, chance in (tool.odds() if tool else ())
    ]
    return Panel(form, odds, lines, bool(viewer and is_secret), table)
