"""Choosing a character's emblem and colour."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from .. import access
from ..actions.emblems import set_emblem
from ..forms.emblems import EmblemForm
from ..models import Character
from ..presenters.emblem_choices import present_choices
from ..queries.emblems import companions, emblem_of
from .http import form_page, posted
from .identity import known_person


@form_page
def choose(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character = rights.character
    form = EmblemForm(posted(request), character)
    if form.is_valid() and "preview" not in request.POST:
        with form.showing_refusals():
            set_emblem(person, character, form.ticked(), form.cleaned_data["seen"])
            character.refresh_from_db()
            messages.success(request, _saved(character))
            return redirect(character)
    context = {
        "viewer": rights.viewer,
        "character": character,
        "form": form,
        "choices": present_choices(character, form.ticked()),
        "in_use": set(map(emblem_of, companions(character))),
    }
    return render(request, "emblems/choose.html", context)


def _saved(character: Character) -> str:
    """Return the message for a saved emblem, with a warning if someone else wears it.

    Someone who saves at once, or has no scripts, hasn't seen the preview's warning.
    """
    saved = f"Saved {character.name}'s emblem."
    twin = present_choices(character, emblem_of(character)).twin
    return (
        f"{saved} {twin} wears the very same, so they may be hard to tell apart." if twin else saved
    )
