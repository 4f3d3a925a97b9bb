"""The sheet page, which the views for rolls, effects and gear all come back to."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import CharacterAccess
from ..actions import hit_points
from ..forms.base import Form
from ..forms.characters import HitPointsForm
from ..forms.inventory import CreditsForm, QuickItemForm
from ..forms.rolls import ModifierForm, SituationForm
from ..presenters.attempts import present_switches, tell_situation
from ..presenters.board import goings_on
from ..presenters.life import recent_life
from ..presenters.roster import present_card
from ..presenters.sheet import life_of, present_sheet
from ..presenters.stable import present_mate
from ..queries import sessions
from ..queries.aboard import with_hindrances
from ..queries.campaigns import seats_of
from ..queries.characters import wounded_near
from ..queries.rolls import roll_log
from ..queries.stable import companions_abilities, is_first_sheet, stable_mates
from . import roll_memory
from .http import previous_page
from .identity import known_person, person_of
from .sheet_tabs import requested_tab, tab_url, tabs_context

RECENT_ROLLS = 3
MOST_STABLE_MATES = 12


@require_safe
def sheet(request: HttpRequest, uid: str) -> HttpResponse:
    return sheet_page(request, access.character(person_of(request), uid))


@require_safe
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    character = access.shared_sheet(token)
    shown = present_sheet(character.kit, life_of(character, private=False))
    context = {
        "character": character,
        "sheet": shown,
        "switches": list(present_switches(shown.kit)),
        "token": token,
        "sheet_url": request.path,
        **tabs_context(character, requested_tab(request)),
    }
    return render(request, "sheet/shared.html", context)


def sheet_page(
    request: HttpRequest, rights: CharacterAccess, tab: str = "", **sent: Form
) -> HttpResponse:
    """Return the sheet, open at `tab` or else where its reader has it open.

    `sent` is a form that was refused, to show in place of its empty twin.
    """
    character, options = rights.character, sent.get("options")
    if not isinstance(options, SituationForm):
        options = SituationForm(roll_memory.options(request, character))
    situation = with_hindrances(options.situation(), character)
    life = life_of(character, private=rights.can_edit)
    shown = present_sheet(character.kit, life, situation)
    is_frozen = character.deleted or (character.campaign and not character.campaign.is_active)
    can_play, person = rights.can_edit and not is_frozen, known_person(request)
    context: dict[str, Any] = {
        "rights": rights,
        "viewer": rights.viewer,
        "can_play": can_play,
        "character": character,
        "campaign": character.campaign,
        "sheet": shown,
        "sheet_url": character.get_absolute_url(),
        **tabs_context(character, tab or requested_tab(request)),
        "stable": [present_mate(mate) for mate in stable_mates(character, MOST_STABLE_MATES)],
        "is_first_sheet": can_play and is_first_sheet(person, character),
        "life": recent_life(character),
        "links_to_sessions": rights.viewer is not None,
        "switches": list(present_switches(shown.kit, companions_abilities(character))),
        "options": options,
        "secret": rights.is_referee and options["secret"].value(),
        "situation": tell_situation(situation),
        "result": roll_memory.result(request, character),
        "hp_form": HitPointsForm(),
        "tray": roll_memory.tray(request),
        "patients": partial(wounded_near, character),  # read only after a healing roll
        "modifier_form": ModifierForm(),
        "credits_form": CreditsForm(),
        "item_form": QuickItemForm(),
    }
    menu: dict[str, object] = {
        "has_abilities": bool(character.abilities),
        "is_resting": bool(character.rest),
    }
    if player := character.player:
        context["seat"] = {"uid": player.uid, "name": player.name}
    if player and rights.viewer:
        calendar, context["under_way"] = goings_on(player.campaign)
        adventures = sessions.unfinished_adventures([character])
        context["card"] = card = present_card(character, player.name, calendar, adventures)
        menu["can_meet_fate"] = not card.is_gone
        context["rolls"] = roll_log(rights.viewer)[:RECENT_ROLLS]
        if character.checks_owed:
            context["owed"] = (
                sessions.owed_checks(player.campaign).filter(character=character).first()
            )
    elif not player:
        seats = (seat for seat in seats_of(person) if not seat.is_spectator)
        menu["seats"] = [(seat.uid, seat.campaign.name) for seat in seats]
    return render(request, "sheet/sheet.html", context | {"menu": menu} | sent)


@require_POST
def change_hit_points(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = HitPointsForm(request.POST)
    if not form.is_valid():
        return sheet_page(request, rights, hp_form=form)
    change = form.cleaned_data["amount"] * form.cleaned_data["direction"]
    character, excess = hit_points.change_hit_points(person, rights.character, change)
    if excess:
        limit = f"above the maximum of {character.max_hp}" if excess > 0 else "below 0"
        messages.info(request, f"Hit points can't go {limit}.")
    if "stay" in request.POST:
        return redirect(previous_page(request))
    return redirect(tab_url(character, requested_tab(request)))
