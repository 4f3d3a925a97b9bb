"""A referee's answer to a character that asks to come in with rules of its own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from ... import access
from ...actions import admissions
from ...actions.admissions import Packs
from ...actions.own_rules import NotYetAgreed
from ...models import Campaign, Character
from ...presenters.own_rules import tell_rule_changes
from ...presenters.sheet import present_sheet
from ...queries import newcomers
from ..http import form_page, previous_page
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
    chosen = [packs for packs in Packs if packs in request.POST]
    for packs in chosen[:1]:
        with suppress(NotYetAgreed):
            admissions.admit(person, campaign, character, packs=packs, accept=request.POST[packs])
            messages.success(request, f"{character.name} has joined the campaign.")
            return redirect(campaign)
    fits = not newcomers.lacking(character, campaign.rulebook)
    context = {
        "viewer": viewer,
        "character": character,
        "sheet": present_sheet(character.kit),
        "doubts": newcomers.doubts_about(character, campaign, by_referee=False),
        "move": newcomers.move_into(character, campaign.rulebook) if fits else None,
        "has_moved": bool(chosen),
        "ways": list(_ways_with_its_packs(character, campaign)),
    }
    return render(request, "own_rules/admit.html", context)


def _ways_with_its_packs(character: Character, campaign: Campaign) -> Iterator[dict[str, Any]]:
    """Yield what each way of adding the character's packs would do, if it would help."""
    seen = {campaign.rulebook}
    for for_all in (True, False):
        with suppress(Refusal):
            proposal = newcomers.propose_with_packs_of(character, campaign, for_all=for_all)
            if proposal.rulebook not in seen and not newcomers.lacking(
                character, proposal.rulebook
            ):
                seen.add(proposal.rulebook)
                yield {
                    "for_all": for_all,
                    "button": Packs.FOR_ALL if for_all else Packs.FOR_IT_ALONE,
                    "proposal": proposal,
                    "changes": list(tell_rule_changes(campaign.rulebook, proposal.rulebook)),
                    "own_move": newcomers.move_into(character, proposal.rulebook),
                }


@require_POST
def withdraw(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    admissions.withdraw(person, character)
    return redirect(previous_page(request))
