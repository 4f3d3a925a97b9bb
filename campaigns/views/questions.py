"""Asking before a step that is hard to take back."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ..access import Viewer
from ..forms.base import ASK


def sent_values(request: HttpRequest, *without: str) -> list[tuple[str, str]]:
    """Return what a form sent, for a page that will send it again with keys of its own."""
    left_out = ("csrfmiddlewaretoken", "key", *without)
    sent = request.POST.lists()
    return [(name, value) for name, values in sent if name not in left_out for value in values]


def ask_first(
    request: HttpRequest,
    question: str,
    consequences: Sequence[str],
    *,
    go_ahead: str,
    back: str,
    values: Sequence[tuple[str, str]] | None = None,
    viewer: Viewer | None = None,
) -> HttpResponse:
    """Return a page whose button sends the same form, or else `values`, without its `ask` field."""
    context = {
        "viewer": viewer,
        "question": question,
        "consequences": consequences,
        "go_ahead": go_ahead,
        "back": back,
        "sent": sent_values(request, ASK) if values is None else values,
    }
    return render(request, "question.html", context)
