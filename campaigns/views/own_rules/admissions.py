"""A referee's answer to a character that asks to come in with rules of its own."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from ... import access
from ...actions import admissions
from ...actions.own_rules import NotYetAgreed
from ...models import Campaign, Character
from ...presenters.own_rules import tell_rule_changes
from ...presenters.sheet import present_sheet
from ...queries import newcomers
from ..http import form_page
from ..identity import known_person


@form_page
def answer(request: HttpRequest, uid: str, character_uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign = viewer.campaign
    character = newcomers.asking_to_join(campaign).filter(uid=character_uid).first()
    if character is None:
        messages.info(request, "That character is no longer asking to come in.")
        return redirect(campaign)
    if "decline" in request.POST:
        admissions.decline(person, campaign, character)
        messages.success(request, f"{character.name} stays outside the campaign.")
        return redirect(campaign)
    if "admit" in request.POST or "with_packs" in request.POST:
        with suppress(NotYetAgreed):
            with_packs, accept = "with_packs" in request.POST, request.POST.get("with_packs", "")
            admissions.admit(person, campaign, character, with_packs=with_packs, accept=accept)
            messages.success(request, f"{character.name} has joined the campaign.")
            return redirect(campaign)
    fits = not newcomers.lacking(character, campaign.rulebook)
    context = {
        "viewer": viewer,
        "character": character,
        "sheet": present_sheet(character.kit),
        "doubts": newcomers.doubts_about(character, campaign, by_referee=False),
        "move": newcomers.move_into(character, campaign.rulebook) if fits else None,
        "has_moved": "with_packs" in request.POST,
    }
    return render(request, "own_rules/admit.html", context | _with_its_packs(character, campaign))


def _with_its_packs(character: Character, campaign: Campaign) -> dict[str, Any]:
    """Return what adding the character's packs would do, unless that wouldn't help it."""
    try:
        proposal = newcomers.propose_with_packs_of(character, campaign)
    except Refusal as refusal:
        return {"obstacle": str(refusal)}
    if proposal.rulebook == campaign.rulebook or newcomers.lacking(character, proposal.rulebook):
        return {}
    return {
        "proposal": proposal,
        "changes": list(tell_rule_changes(campaign.rulebook, proposal.rulebook)),
        "own_move": newcomers.move_into(character, proposal.rulebook),
    }


@require_POST
def withdraw(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    admissions.withdraw(person, character)
    return redirect(character)
