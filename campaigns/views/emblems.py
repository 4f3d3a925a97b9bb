"""Choosing a character's emblem and colour."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from .. import access
from ..actions.emblems import set_emblem
from ..forms.emblems import EmblemForm
from ..presenters.emblem_choices import present_choices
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
            messages.success(request, f"Saved {character.name}'s emblem.")
            return redirect(character)
    context = {
        "viewer": rights.viewer,
        "character": character,
        "form": form,
        "choices": present_choices(character, form.ticked()),
    }
    return render(request, "emblems/choose.html", context)
