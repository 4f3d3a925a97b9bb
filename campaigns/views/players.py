from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import Viewer
from ..actions import characters, players
from ..forms.players import AddPlayerForm, JoinForm, NameOnlyForm, RenameForm
from ..models import Player
from ..presenters.emblem import emblem_of
from ..queries import campaigns
from ..queries.absences import dormant_players
from ..queries.characters import free_characters
from .http import form_page, posted, public_link
from .identity import any_person, known_person, person_of


@form_page
def index(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    form = AddPlayerForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            player = players.add_player(person, viewer.campaign, **form.cleaned_data)
            messages.success(request, f"Added {player.name}.")
            return redirect("players", uid)
    return _page(request, viewer, add_player=form)


@require_safe
def invite(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    return _page(request, viewer, is_inviting=True)


@form_page
def seat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    renaming = "rename" in request.POST
    rename = RenameForm(request.POST if renaming else None, player)
    name_only = NameOnlyForm(None if renaming else posted(request), viewer.campaign.rulebook.levels)
    if rename.is_valid():
        with rename.showing_refusals():
            players.rename_player(person, player, rename.cleaned_data["name"])
            messages.success(request, "Saved the name.")
            return redirect(player)
    if name_only.is_valid():
        with name_only.showing_refusals():
            character = characters.add_name_only(person, player, **name_only.cleaned_data)
            messages.success(request, f"{character.name} joins {player.name}'s characters.")
            return redirect(viewer.campaign)
    return _page(request, viewer, player, rename=rename, name_only=name_only)


def _page(
    request: HttpRequest, viewer: Viewer, opened: Player | None = None, **more: object
) -> HttpResponse:
    """Draw the one page of players, with a seat open at its top or the viewer's own at its foot."""
    player, campaign = opened or viewer.seats[0], viewer.campaign
    everyone, dormant = campaigns.players_with_holders(campaign), dormant_players(campaign)
    context = {
        "viewer": viewer,
        "seats": [
            (seat, seat.pk in dormant)
            for seat in sorted(everyone, key=lambda seat: (bool(seat.left), seat.name.casefold()))
            if viewer.is_referee or not seat.left
        ],
        "add_player": AddPlayerForm(),
        "player": player,
        "is_open": opened is not None,
        "rename": RenameForm(None, player),
        "name_only": NameOnlyForm(None, viewer.campaign.rulebook.levels),
        "link": viewer.manages(player) and public_link(request, "personal_link", player.token),
        "characters": [(each, emblem_of(each)) for each in player.characters.order_by("id")],
        "free_characters": free_characters(viewer.person),
        "roles": viewer.roles_to_give(player),
    }
    if viewer.is_referee:
        context["invite_link"] = public_link(request, "join", campaign.invite_token)
        context["roster_link"] = public_link(request, "shared_roster", campaign.roster_token)
    return render(request, "players/index.html", context | more)


@require_POST
def reissue(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, player = access.seat(person, uid)
    players.reissue_link(person, player, detach_account="detach" in request.POST)
    messages.success(request, "Here is the new link. The old one no longer works.")
    return redirect(player)


@form_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.invitation(token)
    if access.seats_held(person_of(request), campaign):
        return redirect(campaign)
    form = JoinForm(posted(request), initial={"name": request.user.get_username()})
    if form.is_valid():
        with form.showing_refusals():
            players.join(any_person(request), token, form.cleaned_data["name"])
            return redirect(campaign)
    return render(request, "players/join.html", {"campaign": campaign, "form": form})


@form_page
def personal_link(request: HttpRequest, token: str) -> HttpResponse:
    """Offer a seat to whoever opens its link.

    Taking it needs a tap, since chat apps open links to preview them.
    """
    player = access.personal_link(token)
    viewer = Viewer(player.campaign, access.seats_held(person_of(request), player.campaign))
    if viewer.manages(player):
        return redirect(player.campaign)
    if request.method == "POST":
        players.take_seat(any_person(request), token)
        return redirect(player.campaign)
    return render(request, "players/personal_link.html", {"player": player})
