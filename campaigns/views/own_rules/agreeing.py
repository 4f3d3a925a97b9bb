"""Asking a referee to agree to a change that moves someone's numbers."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ...access import Viewer
from ...actions.own_rules import NotYetAgreed
from ..questions import sent_values


def once_agreed(
    request: HttpRequest, viewer: Viewer, title: str, act: Callable[[str], str], back: str
) -> HttpResponse:
    """Run `act` and go back, or else show what it would move, with a button that sends it again.

    `act` takes what the referee has agreed to, and returns what it did.
    """
    try:
        done = act(request.POST.get("accept", ""))
    except NotYetAgreed as question:
        context = {
            "viewer": viewer,
            "title": title,
            "proposal": question.proposal,
            "digest": question.proposal.digest,
            "has_moved": "accept" in request.POST,
            "sent": sent_values(request, "accept"),
            "back": back,
        }
        return render(request, "own_rules/agree.html", context)
    messages.success(request, f"{done}.")
    return redirect(back)
