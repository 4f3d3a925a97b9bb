"""How a fight's views answer: always with Tonight, open at the Fight tab."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from ..models import Campaign, Fight
from ..queries.evening import session_at
from .evening.whereabouts import tonight_address
from .http import previous_page
from .panels import come_back, show_here

# What the Fight tab reads from the address. `opened` is one of its sections, or a combatant.
PICKS = ("fight", "actor", "target", "opened", "page", "log_page")
ALL = "all"  # in place of a fight, this picks the list of them


def stage_address(campaign: Campaign, **picks: str) -> str:
    return tonight_address(campaign, stage="fight", **picks)


def address_of(fight: Fight, **picks: str) -> str:
    """Return where a fight is shown, which for one under way is at its own table."""
    session = session_at(fight.campaign, fight.table) if fight.is_live else None
    place = {"session": session.uid if session else "", "fight": fight.uid}
    return stage_address(fight.campaign, **place | picks)


def open_afresh(request: HttpRequest, fight: Fight, *, picked: str | None = None) -> HttpResponse:
    """Answer with the Fight tab, showing this fight or whatever is `picked` in its place."""
    if urlsplit(previous_page(request)).path != tonight_address(fight.campaign):
        return redirect(fight if picked != ALL else stage_address(fight.campaign, fight=ALL))
    picks = dict.fromkeys(PICKS, "") | {"fight": fight.uid if picked is None else picked}
    return come_back(request, fight, stage="fight", column="stage", **picks)


def show_with(request: HttpRequest, fight: Fight, **shown: object) -> HttpResponse:
    """Answer with the Fight tab, showing a refused form or a result for this fight."""
    # An archived campaign draws no form to show it in.
    if request.method == "POST" and not fight.campaign.is_active:
        messages.error(request, f"{fight.campaign.name} is archived, so nothing in it changes.")
    picks = {name: request.POST.get(name, "") for name in ("actor", "target")}
    return show_here(request, address_of(fight, **picks), ["fight"], fight_in_hand=fight, **shown)
