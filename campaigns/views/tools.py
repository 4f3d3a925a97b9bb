"""Tables and the optional tools: their odds, and rolling them, for a visitor or in a campaign."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import tables
from ..forms.tools import OwnTableToolForm, ToolForm, standard_tools
from ..models import Person, Roll
from ..presenters.feed_lines import FeedLine, rolled_lines
from ..presenters.quick_rolls import present_quick_rolls
from ..queries.evening import Evening
from ..queries.tables import own_tables
from . import roll_memory, tool_memory
from .evening.whereabouts import senders_evening, tonight_address
from .http import form_page
from .identity import known_person, person_of
from .panels import show_here, with_picks
from .quick_rolls import EARLIER, PICK, picks_after


@dataclass
class ToolCard:
    """A tool as it is drawn, with the roll that has just been made on it, if there is one."""

    form: ToolForm
    lines: list[FeedLine] = field(default_factory=list)
    roll: Roll | None = None
    has_odds_drawn: bool = True
    is_open: bool = False

    def show(self, stored: Iterable[Mapping[str, Any]]) -> None:
        """Show a roll's lines, without the tool's name, which stands just above them."""
        self.lines = [
            replace(line, text="") if line.text == self.form.title else line
            for line in rolled_lines(stored)
        ]

    @cached_property
    def odds(self) -> list[tuple[str, str]]:
        tool = self.form.tool()
        return [
            (text, f"{float(100 * chance):.0f}%" if 100 * chance >= 1 or not chance else "under 1%")
            for text, chance in (tool.odds() if tool else ())
        ]


def campaigns_tools(viewer: Viewer, options: Mapping[str, Any]) -> list[ToolForm]:
    """Return the campaign's own tables, then the standard tools that none of them replaces."""
    own = [OwnTableToolForm(options, table) for table in own_tables(viewer)]
    taken = {form.title.casefold() for form in own}
    standard = standard_tools(options, viewer.campaign.rulebook)
    return [*own, *(form for form in standard if form.title.casefold() not in taken)]


def roll_at_the_table(
    person: Person, evening: Evening, form: ToolForm, faces: Sequence[int], *, secret: bool
) -> Roll:
    tool = form.tool()
    if tool is None:
        raise Refusal(f"Look at the options of “{form.title}” under Tables.")
    secret, session = secret or form.is_always_secret, evening.session
    return tables.roll_on(
        person, evening.campaign, tool, faces=faces, secret=secret, session=session
    )


@form_page
def tools(request: HttpRequest) -> HttpResponse:
    if "kind" in request.POST:
        return redirect(with_picks(request.path, picks_after(request)))
    cards = [ToolCard(form, is_open=True) for form in standard_tools(_options_as_sent(request))]
    for card in cards:
        form = card.form
        if form.slug == request.POST.get("tool"):
            if (tool := form.tool()) and "roll" in request.POST:
                with form.showing_refusals():
                    lines = tables.roll_through(tool, form.cleaned_data["faces"])
                    card.show(map(asdict, lines))
            _keep(request, card)
    quick = present_quick_rolls(request.GET.get(PICK, ""), earlier=request.GET.get(EARLIER, ""))
    # The other tools send their forms to an address that names the quick roll, so that it stays.
    address = with_picks(request.path, {PICK: quick.ticket, EARLIER: quick.earlier})
    context = {"cards": cards, "tools_address": address, "quick": quick}
    response = render(request, "tools/tools.html", context | {"quick_address": request.path})
    response["X-Address"] = address
    return response


@form_page
def campaign_tools(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    tables_tab = tonight_address(viewer.campaign, stage="tables")
    if "tool" not in request.POST:
        return redirect(tables_tab)
    options = _options_as_sent(request)
    # A script may name a standard tool that one of the campaign's own has replaced.
    forms = [*campaigns_tools(viewer, options), *standard_tools(options, viewer.campaign.rulebook)]
    form = next((each for each in forms if each.slug == request.POST["tool"]), None)
    if form is None:
        raise Refusal("That table is no longer there.")
    card = ToolCard(form, is_open="roll" not in request.POST)
    # A tool that is always secret has no switch to send.
    if viewer.is_referee and not form.is_always_secret:
        roll_memory.keep_secret_switch(request)
    if form.tool() and "roll" in request.POST:
        with form.showing_refusals():
            evening = senders_evening(request, viewer)
            faces, secret = form.cleaned_data["faces"], "secret" in request.POST
            card.roll = roll_at_the_table(
                known_person(request), evening, form, faces, secret=secret
            )
            card.show(card.roll.lines)
    _keep(request, card)
    return show_here(request, tables_tab, sent_card=card)


def _options_as_sent(request: HttpRequest) -> dict[str, Any]:
    sent = {request.POST["tool"]: request.POST} if "tool" in request.POST else {}
    return tool_memory.options(request) | sent


def _keep(request: HttpRequest, card: ToolCard) -> None:
    if card.lines:
        card.form.retype("faces", "")  # Real dice are for one roll.
    if not card.form.errors:
        tool_memory.keep_options(request, card.form)
