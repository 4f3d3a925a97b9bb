from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rules.engine.amend import revise
from rules.engine.refusal import Refusal

from .. import access
from ..actions import levels
from ..presenters.builder import present_new_choices
from ..presenters.levels import level_changes
from .http import form_page
from .identity import known_person


@form_page
def level_up(request: HttpRequest, uid: str, level: int) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character = rights.character
    if character.waiting_level(character.rules) != level:
        if character.level < level:
            messages.error(request, f"{character.name} hasn't earned level {level}.")
        return redirect(character)
    old, error = character.build, ""
    if request.method == "POST":
        inputs = [name for name in request.POST if name.startswith(("powers", "abilities"))]
        picks = tuple(slug for name in inputs for slug in request.POST.getlist(name))
        try:
            levels.take_level(person, character, level, picks)
            messages.success(request, f"{character.name} is level {level}.")
            return redirect(character)
        except Refusal as refusal:
            error = str(refusal)
    else:  # Picks from an earlier spell at this level are offered again.
        earlier = revise(old, replace(old, level=level), tuple(character.set_aside)).build
        picks = earlier.powers + earlier.abilities
    context = {
        "viewer": rights.viewer,
        "character": character,
        "level": level,
        "changes": list(level_changes(character, level)),
        "steps": list(present_new_choices(replace(old, level=level), picks)),
        "error": error,
    }
    return render(request, "characters/level.html", context)
