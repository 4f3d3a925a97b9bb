from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal
from rules.engine.words import listed

from .. import access
from ..access import Viewer
from ..actions import campaigns, members
from ..forms.base import ASK
from ..models import Player
from .identity import known_person
from .questions import ask_first


@require_POST
def set_role(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    access.require(viewer.roles_to_give(player))
    role = request.POST.get("role", player.role)
    is_promotion = role != player.role and role in (Player.Role.OWNER, Player.Role.REFEREE)
    # A promotion that will be refused anyway is spared the question.
    if ASK in request.POST and is_promotion and player.account and viewer.is_owner:
        return _ask_to_promote(request, viewer, player, role)
    members.set_role(person, player, role)
    messages.success(request, f"Saved {player.name}'s role.")
    return redirect("players", viewer.campaign.uid)


def _ask_to_promote(
    request: HttpRequest, viewer: Viewer, player: Player, role: str
) -> HttpResponse:
    name, back = player.name, player.get_absolute_url()
    new_link = (
        f"{name}'s personal link is replaced, since other people may have seen it. Their account "
        "keeps the seat, and any other device that used the old link loses it."
    )
    if role == Player.Role.REFEREE:
        lines = [f"{name} can then run sessions, act for any player and read secrets.", new_link]
        question = f"Make {name} a co-referee?"
        return ask_first(
            request, question, lines, go_ahead="Make co-referee", back=back, viewer=viewer
        )
    lines = [
        f"{name} becomes the owner, and you a co-referee. Only {name} can give it back.",
        "The owner alone appoints referees, and can remove you, or archive or delete the campaign.",
        new_link,
    ]
    question = f"Hand {player.campaign.name} over to {name}?"
    return ask_first(request, question, lines, go_ahead="Hand it over", back=back, viewer=viewer)


@require_POST
def remove(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, player = access.seat(person, uid)
    renew = "renew_invitation" in request.POST and bool(viewer.campaign.invite_token)
    members.remove_player(person, player, renew_invitation=renew)
    if viewer.is_own_seat(player):
        messages.success(
            request, f"You have left {viewer.campaign.name}. Your characters are here."
        )
        return redirect("characters")
    if renew:
        messages.success(request, f"Removed {player.name}. Here is the new invitation.")
        return redirect("invite", viewer.campaign.uid)
    messages.success(request, f"Removed {player.name}.")
    return redirect("players", viewer.campaign.uid)


@require_POST
def restore(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, player = access.seat(person, uid, left=True)
    members.restore_player(person, player)
    messages.success(request, f"{player.name} has a seat again. Send them its new personal link.")
    if away := player.characters.exclude(stands_in_for=None).filter(deleted=None):
        names = listed(character.name for character in away)
        messages.info(request, f"{player.name} still has the sheet for {names}, to bring back in.")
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
