from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine.refusal import Refusal

from .. import access
from ..actions import adjustments, admissions, characters
from ..actions.refitting import NeedsTheReferee
from ..forms.characters import AdjustForm
from ..presenters.emblem import emblem_of
from ..presenters.sheet import describe
from ..queries.campaigns import players
from ..queries.characters import characters_of
from .http import form_page, posted
from .identity import known_person, person_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rows = [
        (character, emblem_of(character), describe(character.build))
        for character in characters_of(person_of(request))
    ]
    context = {
        "rows": [row for row in rows if not row[0].deleted],
        "deleted": [row[0] for row in rows if row[0].deleted],
    }
    return render(request, "characters/index.html", context)


@require_POST
def copy(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    original = access.character(person, uid).character
    twin = characters.copy_character(person, original)
    messages.success(request, f"This is your copy of {original.name}.")
    return redirect(twin)


@require_POST
def set_deleted(request: HttpRequest, uid: str, *, deleted: bool) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    characters.set_deleted(person, character, deleted=deleted)
    messages.success(request, f"{'Deleted' if deleted else 'Restored'} {character.name}.")
    return redirect(character)


@require_POST
def fate(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    if "fate" not in request.POST:
        raise Refusal("Choose what became of the character.")
    adjustments.set_fate(person, character, request.POST["fate"])
    return redirect(character)


@form_page
def adjust(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, referee=True)
    character = rights.character
    form = AdjustForm(posted(request), character)
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            adjustments.adjust(person, character, form.facts(), clean["reason"], clean["seen"])
            messages.success(request, f"Saved {character.name}'s standing.")
            return redirect(character.campaign or character)
    seats = players(character.campaign) if character.campaign else []
    context = {"viewer": rights.viewer, "form": form, "character": character, "seats": seats}
    return render(request, "characters/adjust.html", context)


@require_POST
def bring(request: HttpRequest, uid: str, seat: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    viewer, player = access.seat(person, seat)
    try:
        characters.bring_to_campaign(person, character, player)
    except NeedsTheReferee as refusal:
        admissions.ask_to_join(person, character, player)
        if viewer.is_referee:
            return redirect("character_admit", viewer.campaign.uid, character.uid)
        messages.info(request, f"{' '.join(refusal.doubts)} The referee has been asked.")
        return redirect(character)
    messages.success(request, f"{character.name} joins {player.name}'s characters.")
    return redirect(viewer.campaign)
