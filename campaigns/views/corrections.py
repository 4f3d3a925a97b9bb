"""Showing what a change to the log will do, before it is kept."""

import hashlib
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from .. import access
from ..actions import corrections, places
from ..models import Campaign
from ..presenters.corrections import tell_changes
from ..queries.corrections import Snapshot
from .http import previous_page
from .identity import known_person


def preview(
    request: HttpRequest,
    campaign: Campaign,
    title: str,
    act: Callable[[], object],
    *,
    amendable: bool = False,
) -> HttpResponse | None:
    """None once it is done: the roster is unmoved, or moves exactly as the user was shown.

    Otherwise nothing is kept, and this gives a page that shows the changes and asks.
    """
    lines: list[str] = []

    def digest() -> str:
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()

    def agreed(before: Snapshot, after: Snapshot) -> bool:
        lines.extend(tell_changes(before, after))
        return not lines or request.POST.get("agreed") == digest()

    if corrections.rehearse(known_person(request), campaign, act, agreed):
        return None
    ours = ("csrfmiddlewaretoken", "agreed", "back")
    context = {
        "title": title,
        "lines": lines,
        "digest": digest(),
        "has_moved": "agreed" in request.POST,
        "sent": [(k, v) for k, values in request.POST.lists() if k not in ours for v in values],
        "amendable": amendable,
        "back": previous_page(request)
        if "agreed" not in request.POST
        else campaign.get_absolute_url(),
    }
    return render(request, "sessions/preview.html", context)


@require_POST
def reopen(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    places.reopen_session(person, access.session(person, uid, referee=True)[1])
    return redirect("session_edit", uid)


@require_POST
def cancel(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    if not session.was_closed:
        places.cancel_session(person, session)
    elif page := preview(
        request,
        viewer.campaign,
        f"Delete session {session.number}?",
        lambda: places.cancel_session(person, session),
    ):
        return page
    messages.success(request, "It now counts for nothing. You can restore it from its page.")
    return redirect(session)


@require_POST
def restore(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    page = preview(
        request,
        viewer.campaign,
        "Restore this session?",
        lambda: places.restore_session(person, session),
    )
    return page or redirect(session)
