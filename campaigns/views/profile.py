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
from ..presenters.life import whole_life
from ..presenters.story import present_event
from ..queries.story import story as story_of
from .http import form_page, posted
from .identity import known_person, person_of
from .sheet_tabs import STORY, tab_url

PAGE_SIZE = 30
CHAPTERS_TO_A_PAGE = 60


@form_page
def notes(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character = rights.character
    form = ProfileForm(posted(request), character)
    if form.is_valid():
        with form.showing_refusals():
            profile.edit_profile(person, character, form.facts(), form.cleaned_data["seen"])
            messages.success(request, "Saved.")
            return redirect(tab_url(character, STORY))
    context = {"viewer": rights.viewer, "character": character, "form": form}
    return render(request, "profile/notes.html", context)


@form_page
def change_portrait(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character = rights.character
    form = PortraitForm(posted(request), request.FILES or None)
    if "remove" in request.POST:
        profile.set_portrait(person, character, None)
        return redirect(character)
    if form.is_valid():
        with form.showing_refusals():
            profile.set_portrait(person, character, shrink(form.cleaned_data["picture"]))
            return redirect(character)
    context = {"viewer": rights.viewer, "character": character, "form": form}
    return render(request, "profile/portrait.html", context)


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
    """Show the life, or with `?changes` who changed what. `?all` adds the small changes."""
    rights = access.character(person_of(request), uid)
    character, everything = rights.character, "all" in request.GET
    context = {"viewer": rights.viewer, "character": character, "everything": everything}
    number = request.GET.get("page")
    if everything or "changes" in request.GET:
        changes = Paginator(story_of(rights, everything=everything), PAGE_SIZE).get_page(number)
        events = [present_event(change) for change in changes]
        return render(
            request, "profile/changes.html", {**context, "page": changes, "events": events}
        )
    chapters = Paginator(whole_life(character), CHAPTERS_TO_A_PAGE).get_page(number)
    return render(request, "profile/story.html", {**context, "page": chapters})
