"""A character's words, portrait and story."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from .. import access
from ..actions import profile
from ..exchange.portraits import shrink
from ..forms.profile import PortraitForm, ProfileForm
from ..models import Character, Portrait
from ..presenters.story import present_event
from ..queries.story import story as story_of
from .http import form_page, posted
from .identity import known_person, person_of

PAGE_SIZE = 30


@form_page
def notes(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    form = ProfileForm(posted(request), character)
    if form.is_valid():
        with form.showing_refusals():
            profile.edit_profile(person, character, form.facts(), form.cleaned_data["seen"])
            messages.success(request, "Saved.")
            return redirect(character)
    return render(request, "profile/notes.html", {"character": character, "form": form})


@form_page
def change_portrait(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    form = PortraitForm(posted(request), request.FILES or None)
    if "remove" in request.POST:
        profile.set_portrait(person, character, None)
        return redirect(character)
    if form.is_valid():
        with form.showing_refusals():
            profile.set_portrait(person, character, shrink(form.cleaned_data["picture"]))
            return redirect(character)
    return render(request, "profile/portrait.html", {"character": character, "form": form})


@require_safe
def portrait(request: HttpRequest, uid: str) -> HttpResponse:
    return _picture(access.character(person_of(request), uid).character)


@require_safe
def shared_portrait(request: HttpRequest, token: str) -> HttpResponse:
    return _picture(access.shared_sheet(token))


def _picture(character: Character) -> HttpResponse:
    jpeg = bytes(get_object_or_404(Portrait, character=character).jpeg)
    # Pages put the portrait's tag in its address, so a new picture has a new one.
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(jpeg, content_type="image/jpeg", headers=headers)


@require_safe
def story(request: HttpRequest, uid: str) -> HttpResponse:
    rights = access.character(person_of(request), uid)
    character, everything = rights.character, "all" in request.GET
    changes = story_of(rights, everything=everything)
    page = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    events = [present_event(change) for change in page]
    context = {"character": character, "page": page, "events": events, "everything": everything}
    return render(request, "profile/story.html", context)
