"""Answering a request that was sent again, after a double click or a lost answer."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from urllib.parse import quote, urlsplit

from django.contrib import messages
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from ..actions import one_use
from ..models import Receipt
from ..queries.receipts import receipt_for
from .http import is_htmx, previous_page
from .identity import person_of

SAVED_COOKIE = "starlite_saved"
View = Callable[[HttpRequest], HttpResponse]


def one_use_key(request: HttpRequest) -> str:
    """Return the same key for the same form sent again. With other values, it is a new request."""
    if not request.POST.get("key"):
        return ""
    files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
    return form_key(request.path, request.POST.lists(), files)


def form_key(
    path: str, values: Iterable[tuple[str, list[str]]], files: Iterable[object] = ()
) -> str:
    """Return the one-use key of a form that sends these values to this address."""
    sent = sorted(pair for pair in values if pair[0] != "csrfmiddlewaretoken")
    return hashlib.sha256(repr((path, sent, list(files))).encode()).hexdigest()[:32]


def answer_once(request: HttpRequest, view: View) -> HttpResponse:
    """Run a view under its form's one-use key. A repeat leads where the first one did."""
    key = one_use_key(request)
    if key and (receipt := receipt_for(person_of(request), key)):
        messages.info(request, one_use.ALREADY_DONE)
        if receipt.next_page:
            return answer_repeat(request, receipt)
    with one_use.using(key) as in_use:
        response = view(request)
    if getattr(response, "shows_result", False):  # A repeat must reach the view, to show it again.
        return response
    next_page = response.get("Location", "")
    # Most taps come back to their own page through htmx, and are spared this second write.
    if not (is_htmx(request) and urlsplit(next_page).path in ("", _here(request))):
        with suppress(DatabaseError):  # The action is saved, and must not be reported as lost.
            if one_use.note_next_page(in_use, next_page):
                _mark_as_saved(request, response)
    return response


def answer_repeat(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    response = redirect(receipt.next_page or previous_page(request))
    _mark_as_saved(request, response)
    return response


def _here(request: HttpRequest) -> str:
    return urlsplit(previous_page(request)).path


def _mark_as_saved(request: HttpRequest, response: HttpResponse) -> None:
    """Tell the browser that a form was saved.

    `unsent.js` keeps a form's values until the next page finds its address in this cookie.
    """
    response.set_cookie(SAVED_COOKIE, quote(request.path, safe=""), max_age=60, samesite="Lax")
