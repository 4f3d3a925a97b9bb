"""Error pages that name the cause."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from campaigns.actions.limits import TooOften
from campaigns.api.site import error as api_error
from campaigns.views.http import is_htmx
from campaigns.views.typed import what_was_typed

from .database.presence import DataMissing
from .logs import storage_fault

SET_URL = (
    "Whoever hosts this site should set STARLITE_URL to the address in your browser's bar, "
    "such as https://games.example:8443, and restart it."
)


def _page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return api_error(status, f"{title}. {text}")
    if is_htmx(request):
        return HttpResponse(f"{title}. {text}", status=status, content_type="text/plain")
    # It is drawn without the request, since the session or the database may be what has failed.
    page = render_to_string(
        "error.html", {"title": title, "text": text, "typed": what_was_typed(request)}
    )
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Storage may have failed while the session was being saved.
    if fault := storage_fault(exception):
        return _storage_failed(request, fault)
    if isinstance(exception, DisallowedHost):
        return _page(request, 400, "This site doesn't know that address", SET_URL)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        return _page(request, 400, "That was too much to send", "Go back and shorten it.")
    return _page(request, 400, "That request couldn't be read", "Go back and try again.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        return _page(request, 403, "That form came from another address", SET_URL)
    advice = "Nothing was saved. Load the form again, and send it once more."
    return _page(request, 403, "That form has expired", f"{advice} This site needs cookies.")


def too_often(request: HttpRequest, refusal: TooOften) -> HttpResponse:
    response = _page(request, 429, "That wasn't saved", str(refusal))
    response["Retry-After"] = refusal.wait
    return response


def _storage_failed(request: HttpRequest, fault: BaseException) -> HttpResponse:
    if isinstance(fault, DataMissing):
        text = "Nothing can be saved until whoever hosts it puts that back, or restores a backup."
        return _page(request, 503, "This site's data folder or database is gone", text)
    advice = "What was saved before is safe. Go back and try again in a moment"
    if any(words in str(fault).lower() for words in ("disk", "space")):
        text = f"That wasn't saved. {advice}, and tell whoever hosts this site."
        return _page(request, 503, "The server's disk is full or failing", text)
    return _page(
        request, 503, "The database isn't answering", f"That may not have been saved. {advice}."
    )


def server_error(request: HttpRequest) -> HttpResponse:
    if fault := storage_fault(sys.exception()):
        return _storage_failed(request, fault)
    return _page(request, 500, "Something went wrong on the server", "Go back and try again.")
