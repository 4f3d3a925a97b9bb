"""Error pages that name the cause."""

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from campaigns.api.site import error as api_error
from campaigns.views.http import is_htmx

SET_URL = (
    "Whoever hosts this site should set STARLITE_URL to the address in your browser's bar, "
    "such as https://games.example:8443, and restart it."
)


def _page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return api_error(status, f"{title}. {text}")
    if is_htmx(request):
        return HttpResponse(f"{title}. {text}", status=status, content_type="text/plain")
    # Without the request: the session or the database may be what has failed.
    page = render_to_string("error.html", {"title": title, "text": text})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _page(request, 400, "This site doesn't know that address", SET_URL)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        return _page(request, 400, "That was too much to send", "Go back and shorten it.")
    return _page(request, 400, "That request couldn't be read", "Go back and try again.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        return _page(request, 403, "That form came from another address", SET_URL)
    advice = "Nothing was saved. Copy anything you typed, reload the page and try again."
    return _page(request, 403, "That form has expired", f"{advice} This site needs cookies.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _page(request, 500, "Something went wrong on the server", "Go back and try again.")
