from functools import lru_cache
from urllib.parse import urlsplit, urlunsplit

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, ResolverMatch, resolve, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

form_page = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def is_refresh(request: HttpRequest) -> bool:
    """Return whether the page is fetching itself because its campaign changed."""
    return request.headers.get("HX-Trigger") == "live"


def previous_page(request: HttpRequest) -> str:
    """Return the page that the request came from, always as a path on this site."""
    try:
        parts = urlsplit(request.headers.get("HX-Current-URL") or request.headers["Referer"])
    except (KeyError, ValueError):
        return reverse("home")
    path = urlunsplit(("", "", parts.path, parts.query, ""))
    return path if url_has_allowed_host_and_scheme(path, None) else reverse("home")


@lru_cache(maxsize=256)
def route_of(path: str) -> ResolverMatch | None:
    """Return the route that a path matches, if any.

    The answer is remembered, because one tap asks several times, and Django tries each of the
    site's patterns in turn.
    """
    try:
        found = resolve(path)
    except Resolver404:
        return None
    found.tried = []  # This list is large, and is only for debugging.
    return found


def public_link(request: HttpRequest, route: str, token: str | None) -> str:
    """Return a whole address to give to someone else, or "" if the link is switched off."""
    if token is None:
        return ""
    return absolute(request, reverse(route, args=[token]))


def absolute(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
