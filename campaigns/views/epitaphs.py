from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from .. import access
from ..actions import profile
from ..forms.profile import EpitaphForm
from .http import form_page, posted
from .identity import known_person


@form_page
def epitaph(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character = rights.character
    form = EpitaphForm(posted(request), character)
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            profile.edit_profile(person, character, {"epitaph": clean["epitaph"]}, clean["seen"])
            return (
                redirect("hall", character.campaign.uid)
                if character.campaign
                else redirect(character)
            )
    context = {
        "viewer": rights.viewer,
        "form": form,
        "title": f"An epitaph for {character.name}",
        "back": character.get_absolute_url(),
    }
    return render(request, "form_page.html", context)
