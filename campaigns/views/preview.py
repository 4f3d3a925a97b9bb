"""Showing what a change to the log will do, before it is kept."""

import hashlib
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from .. import access
from ..actions import corrections
from ..models import Campaign
from ..presenters.corrections import tell_changes
from ..queries.corrections import Snapshot
from ..queries.roster import Roster
from .http import previous_page
from .identity import known_person
from .questions import sent_values


def preview(
    request: HttpRequest,
    campaign: Campaign,
    title: str,
    act: Callable[[], object],
    *,
    form_roster: Roster | None = None,
    remark: Callable[[], str] = str,
) -> HttpResponse | None:
    """Try `act`, and return None if it is kept, or else a page that shows its changes and asks.

    It is kept if the roster doesn't move, or moves exactly as the user was shown. `form_roster`
    comes with a session form, which the user can then go back to. `remark` is called after `act`,
    for anything more that the page should say.
    """
    lines: list[str] = []

    def digest() -> str:
        return hashlib.sha256("\n".join(lines).encode()).hexdigest()

    def agreed(before: Snapshot, after: Snapshot) -> bool:
        lines.extend(tell_changes(before, after))
        return not lines or request.POST.get("accept") == digest()

    if corrections.rehearse(known_person(request), campaign, act, agreed, form_roster):
        return None
    has_moved = "accept" in request.POST  # They agreed to other changes than these.
    context = {
        "viewer": access.member(known_person(request), campaign),
        "title": title,
        "lines": lines,
        "remark": remark(),
        "digest": digest(),
        "has_moved": has_moved,
        "sent": sent_values(request, "accept", "back"),
        "amendable": form_roster is not None,
        "back": campaign.get_absolute_url() if has_moved else previous_page(request),
    }
    return render(request, "sessions/preview.html", context)
