from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from .. import access
from ..actions import characters, players
from ..forms.players import AddPlayerForm, JoinForm, NameOnlyForm, RenameForm
from ..queries import campaigns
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
    seats = campaigns.players_with_holders(viewer.campaign)
    return render(request, "players/index.html", {"viewer": viewer, "form": form, "seats": seats})


@form_page
def seat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    renaming = "rename" in request.POST
    rename = RenameForm(
        request.POST if renaming else None, initial={"name": player.name}, auto_id="rename-%s"
    )
    name_only = NameOnlyForm(None if renaming else posted(request))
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
    context = {
        "viewer": viewer,
        "player": player,
        "rename": rename,
        "name_only": name_only,
        "link": viewer.manages(player) and public_link(request, "personal_link", player.token),
        "characters": player.characters.order_by("id"),
        "free_characters": free_characters(person),
        "roles": viewer.roles_to_give(player),
    }
    return render(request, "players/seat.html", context)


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
    """Taking the seat needs a tap, since chat apps open links to preview them."""
    player = access.personal_link(token)
    viewer = access.Viewer(player.campaign, access.seats_held(person_of(request), player.campaign))
    if viewer.manages(player):
        return redirect(player.campaign)
    if request.method == "POST":
        players.take_seat(any_person(request), token)
        return redirect(player.campaign)
    return render(request, "players/personal_link.html", {"player": player})
