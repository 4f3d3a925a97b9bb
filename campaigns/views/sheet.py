"""The sheet page, which the views for rolls, effects and gear all come back to."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import CharacterAccess, Viewer
from ..actions import hit_points
from ..forms.base import Form
from ..forms.characters import HitPointsForm
from ..forms.inventory import CreditsForm, QuickItemForm
from ..forms.rolls import ModifierForm, SituationForm
from ..models import Character, Person, Player
from ..presenters.attempts import present_switches, tell_situation
from ..presenters.board import goings_on
from ..presenters.roster import Card, present_card
from ..presenters.sheet import life_of, present_sheet
from ..presenters.surroundings import surroundings_of
from ..queries import sessions
from ..queries.aboard import with_hindrances
from ..queries.campaigns import seats_of
from ..queries.characters import wounded_near
from ..queries.evening import Evening
from ..queries.rolls import roll_log
from ..queries.stable import is_first_sheet
from . import roll_memory
from .http import previous_page
from .identity import known_person, person_of
from .panels import Screen
from .sheet_tabs import requested_tab, tab_url, tabs_context

RECENT_ROLLS = 3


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


def players_screen(request: HttpRequest, query: QueryDict, evening: Evening) -> Screen | None:
    """Return the sheet that a player plays from tonight, if they have one."""
    return None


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
    can_play = rights.can_edit and not is_frozen
    person = (rights.viewer and rights.viewer.person) or known_person(request)
    surroundings = surroundings_of(character)
    context: dict[str, Any] = {
        "rights": rights,
        "viewer": rights.viewer,
        "can_play": can_play,
        "character": character,
        "campaign": character.campaign,
        "sheet": shown,
        "sheet_url": character.get_absolute_url(),
        **tabs_context(character, tab or requested_tab(request)),
        "stable": surroundings.stable,
        "recent_life": surroundings.life,
        "is_member": rights.viewer is not None,
        "is_first_sheet": can_play and is_first_sheet(person, character),
        "switches": list(present_switches(shown.kit, surroundings.companions_abilities)),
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
    if character.player:
        context["seat"] = {"uid": character.player.uid, "name": character.player.name}
        if rights.viewer:
            context |= _at_the_table(character, character.player, rights.viewer)
    context["menu"] = _menu(person, character, context.get("card"))
    return render(request, "sheet/sheet.html", context | sent)


def _at_the_table(character: Character, player: Player, viewer: Viewer) -> dict[str, Any]:
    """Return what a sheet shows of its campaign."""
    calendar, under_way = goings_on(player.campaign)
    adventures = sessions.unfinished_adventures([character])
    context: dict[str, Any] = {
        "under_way": under_way,
        "card": present_card(character, player.name, calendar, adventures),
        "rolls": roll_log(viewer)[:RECENT_ROLLS],
    }
    if character.checks_owed:
        context["owed"] = sessions.owed_checks(player.campaign).filter(character=character).first()
    return context


def _menu(person: Person, character: Character, card: Card | None) -> dict[str, object]:
    """Return the facts that decide what the sheet's menu offers."""
    seats = [] if character.player else seats_of(person)
    return {
        "has_abilities": bool(character.abilities),
        "is_resting": bool(character.rest),
        "can_meet_fate": card is not None and not card.is_gone,
        "seats": [(seat.uid, seat.campaign.name) for seat in seats if not seat.is_spectator],
    }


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
