from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from .. import access
from ..actions import campaigns, members
from .identity import known_person


@require_POST
def set_role(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    access.require(viewer.roles_to_give(player))
    members.set_role(person, player, request.POST.get("role", player.role))
    messages.success(request, f"Saved {player.name}'s role.")
    return redirect("players", viewer.campaign.uid)


@require_POST
def remove(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    members.remove_player(person, player)
    if viewer.is_own_seat(player):
        messages.success(
            request, f"You have left {viewer.campaign.name}. Your characters are here."
        )
        return redirect("characters")
    messages.success(request, f"Removed {player.name}.")
    return redirect("players", viewer.campaign.uid)


@require_POST
def restore(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, player = access.seat(person, uid, left=True)
    members.restore_player(person, player)
    messages.success(request, f"{player.name} has a seat again. Send them its new personal link.")
    return redirect(player)


@require_POST
def move_character(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, referee=True).character
    if not request.POST.get("player", "").isalnum():
        raise Refusal("Choose a player.")
    viewer, player = access.seat(person, request.POST["player"], playing=True)
    members.move_character(person, character, player)
    messages.success(request, f"{character.name} is now {player.name}'s.")
    return redirect(viewer.campaign)


@require_POST
def set_state(request: HttpRequest, uid: str) -> HttpResponse:
    """Archive, delete or restore a campaign."""
    person = known_person(request)
    campaign, state = access.owned_campaign(person, uid).campaign, request.POST.get("state", "")
    campaigns.set_state(person, campaign, state)
    if state == campaign.State.DELETED:
        messages.success(request, f"Deleted {campaign.name}. You can restore it below.")
        return redirect("campaigns")
    return redirect(campaign)
