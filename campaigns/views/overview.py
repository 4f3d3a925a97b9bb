"""Other ways to see the roster: over time, as a table, looking ahead and looking back."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..actions import profile
from ..forms.profile import EpitaphForm
from ..presenters.discord import discord_text
from ..presenters.forecast import present_forecasts
from ..presenters.roster import STATUS_ORDER, cards_of, present_roster
from ..presenters.timeline import present_timeline
from ..queries import timeline as queries
from ..queries.plans import next_plan, planned
from ..queries.roster import roster
from .http import form_page, is_htmx, posted, public_link
from .identity import known_person, person_of

PAGE_SIZE = 100


@require_safe
def timeline(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    return _timeline(request, viewer, viewer.campaign.get_absolute_url())


@require_safe
def shared_timeline(request: HttpRequest, token: str) -> HttpResponse:
    return _timeline(request, access.shared_roster(token), reverse("shared_roster", args=[token]))


def _timeline(request: HttpRequest, viewer: Viewer, back: str) -> HttpResponse:
    typed = request.GET.get("until", "")
    until = (
        max(int(typed), viewer.campaign.earlier_sessions + 1)
        if typed.isdecimal() and len(typed) < 9
        else None
    )
    shown = present_timeline(queries.window(viewer.campaign, until))
    template = "overview/timeline.html" if is_htmx(request) else "overview/timeline_page.html"
    return render(request, template, {"viewer": viewer, "timeline": shown, "back": back})


@require_safe
def table(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    everyone = roster(viewer.campaign)
    cards, query, status = (
        cards_of(everyone),
        request.GET.get("q", ""),
        request.GET.get("status", ""),
    )
    rows = [
        (player, character, card, viewer.acts_for(player.pk))
        for player in everyone.players
        for character in everyone.stables[player.pk]
        if (card := cards[character.uid]).has_status(status)
        if all(
            word in f"{player.name} {card.name} {card.summary}".casefold()
            for word in query.casefold().split()
        )
    ]
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "viewer": viewer,
        "page": page,
        "query": query,
        "status": status,
        "statuses": STATUS_ORDER,
    }
    return render(request, "overview/table.html", context)


@require_safe
def forecast(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    forecasts = list(present_forecasts(roster(viewer.campaign)))
    return render(request, "overview/forecast.html", {"viewer": viewer, "forecasts": forecasts})


@require_safe
def hall(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    cards, ends = cards_of(roster(viewer.campaign)), queries.ends(viewer.campaign)
    rows = [
        (
            character,
            cards[character.uid],
            ends.get(character.pk),
            viewer.acts_for(character.player_id),
        )
        for character in queries.fallen(viewer.campaign)
    ]
    return render(request, "overview/hall.html", {"viewer": viewer, "rows": rows})


@form_page
def epitaph(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    form = EpitaphForm(posted(request), character)
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            profile.edit_profile(person, character, {"epitaph": clean["epitaph"]}, clean["seen"])
            return (
                redirect("hall", character.campaign.uid)
                if character.campaign
                else redirect(character)
            )
    context = {
        "form": form,
        "title": f"An epitaph for {character.name}",
        "back": character.get_absolute_url(),
    }
    return render(request, "form_page.html", context)


@require_safe
def discord(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    campaign = viewer.campaign
    link = public_link(
        request, "shared_roster", campaign.roster_token if viewer.is_referee else None
    )
    plan = next_plan(planned(campaign))
    starts = plan.starts if plan else None
    text = discord_text(
        campaign.name, present_roster(roster(campaign), Viewer(campaign)), link, starts
    )
    return render(request, "overview/discord.html", {"viewer": viewer, "text": text})
