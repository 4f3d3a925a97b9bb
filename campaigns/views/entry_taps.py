"""What is done with an entry at the table: rolling its dice, and showing it or its pictures."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from rules.engine.words import true_minus

from .. import access
from ..access import Viewer
from ..actions import journal, showing
from ..models import Entry, Person, Picture
from ..presenters.entry_text import secret_links_warning
from ..queries.secret_passages import has_passages
from . import roll_memory
from .evening.whereabouts import senders_evening
from .http import form_page, previous_page
from .identity import known_person
from .panels import with_picks
from .questions import ask_first


@require_POST
def tap(request: HttpRequest, uid: str) -> HttpResponse:
    """Answer a button in an entry's text, which sends `dice`, `secret_dice` or `picture`."""
    person = known_person(request)
    viewer, entry = access.entry(person, uid)
    access.require(viewer.can_write)
    if "picture" in request.POST:
        access.require(request.POST["picture"].isalnum())
        return show_picture(request, request.POST["picture"])
    secret = "secret_dice" in request.POST or (viewer.is_referee and roll_memory.in_secret(request))
    typed = request.POST.get("secret_dice") or request.POST.get("dice", "")
    session = senders_evening(request, viewer).session
    roll = journal.roll_in_entry(person, entry, typed, secret=secret, session=session)
    line, how = roll.lines[0], " in secret" if roll.secret else ""
    total = true_minus(line["total"])
    messages.success(request, f"You rolled {total}{how}: {line['working']}", extra_tags="rolled")
    response = redirect(previous_page(request))
    response.shows_result = True  # type: ignore[attr-defined]
    return response


@form_page
def show_entry(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, entry = access.entry(person, uid)
    access.require(viewer.is_referee)
    if request.method == "POST":
        return _show(request, person, viewer, entry, reverse("entry_show", args=[uid]))
    if not entry.secret:
        return redirect(entry)
    consequences = [
        "It is for referees only. Once it is shown, players can also read it in the journal.",
        "Any secret passages in it stay secret.",
    ]
    if warning := secret_links_warning(viewer, entry):
        consequences.append(warning)
    question = f"Make “{entry.title}” public?"
    return _ask(request, viewer, question, consequences, "Make it public and show it")


@form_page
def show_picture(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, picture = access.picture(person, uid)
    access.require(viewer.is_referee)
    if request.method == "POST":
        return _show(request, person, viewer, picture, reverse("entry_picture_show", args=[uid]))
    consequences = [
        "Players can open it again from the feed, and find it under the journal's pictures.",
        "Its caption, and any secret entry or passage that it is in, stay secret.",
    ]
    question = "Show a picture that players haven't seen?"
    return _ask(request, viewer, question, consequences, "Show the picture")


def _show(
    request: HttpRequest, person: Person, viewer: Viewer, thing: Entry | Picture, question: str
) -> HttpResponse:
    """Show an entry or a picture, or go to `question`, which asks before a secret is given away."""
    session, reveal = senders_evening(request, viewer).session, "reveal" in request.POST
    back = _on_this_site(request.POST.get("back", "")) or previous_page(request)
    try:
        if isinstance(thing, Entry):
            showing.show_entry(person, thing, session=session, reveal=reveal)
        else:
            showing.show_picture(person, thing, session=session, reveal=reveal)
    except showing.StillSecret:
        picks = {"back": back, "session": session.uid if session else ""}
        return redirect(with_picks(question, picks))
    is_in_part = isinstance(thing, Entry) and has_passages(thing.body)
    part = ", without its secret passages" if is_in_part else ""
    messages.success(request, f"It is on the players' screens{part}.")
    return redirect(back)


def _ask(
    request: HttpRequest, viewer: Viewer, question: str, consequences: list[str], go_ahead: str
) -> HttpResponse:
    journal_page = reverse("journal", args=[viewer.campaign.uid])
    back = _on_this_site(request.GET.get("back", "")) or journal_page
    values = [("reveal", "yes"), ("back", back), ("session", request.GET.get("session", ""))]
    return ask_first(
        request, question, consequences, go_ahead=go_ahead, back=back, values=values, viewer=viewer
    )


def _on_this_site(path: str) -> str:
    return path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else ""
