"""What every page has in common."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlencode, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import redirect
from django.urls import is_valid_path, reverse
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from campaigns.actions import limits
from campaigns.actions.one_use import AlreadyDone
from campaigns.jobs.waiting import NotYet
from campaigns.views.http import is_htmx, is_refresh, previous_page
from campaigns.views.identity import person_of
from campaigns.views.panels import panels_for_redirect
from campaigns.views.repeats import answer_once, answer_repeat
from rules.engine.refusal import Refusal

from .errors import too_often

# What a write counts as, where it stores much more than most.
GUEST_COSTS = {
    "campaign_sample": 100,
    "import": 100,
    "character_portrait": 20,
    "roll_character": 5,
    "offline_changes": 5,
}
View = Callable[[HttpRequest], HttpResponse]


def time_zone(get_response: View) -> View:
    """Answer each request in its reader's time zone.

    An evening's game belongs to the reader's date, which their browser puts in a cookie.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        zone = None
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            zone = ZoneInfo(request.COOKIES.get("tz", "UTC"))
        with timezone.override(zone):
            return get_response(request)

    return middleware


class GZipLarger(GZipMiddleware):
    """Compression that leaves alone an answer that fits in a packet or two, as most taps' do."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        if not response.streaming and len(response.content) < 2_800:
            return response
        return super().process_response(request, response)


def _is_visit(request: HttpRequest) -> bool:
    return request.method == "GET" and "text/html" in request.headers.get("Accept", "")


def _page_above(path: str) -> str:
    above = (f"{parent}/" for parent in PurePosixPath(path).parents)
    return next(filter(is_valid_path, above), reverse("home"))


class PageMiddleware:
    """Middleware that lets each view be a plain POST and redirect, with or without htmx."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/"):  # whose keys come in a header
            response = self.get_response(request)
        else:
            response = answer_once(request, self.get_response)
        if isinstance(response, HttpResponseNotAllowed) and _is_visit(request):
            # A refused form leaves its own address in the bar, and people come back to it.
            response = redirect(_page_above(request.path))
        if is_htmx(request):
            response = panels_for_redirect(request, response)
            response = self._keep_other_pages_whole(request, response)
        patch_vary_headers(response, ["HX-Request", "X-Panels"])
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        """Limit guests' writes by address, since a guest can always become a new one."""
        if (
            request.method != "POST"
            or request.path.startswith("/api/")
            or request.user.is_authenticated
        ):
            return None
        name = request.resolver_match.url_name if request.resolver_match else ""
        if str(name).startswith("account_"):  # which allauth limits
            return None
        try:
            message = (
                "Guests at your address have done a lot just now. Signing in lifts this limit."
            )
            bucket = f"guests:{limits.address_of(request.META['REMOTE_ADDR'])}"
            limits.spend(bucket, settings.GUEST_RATE, 600, message, GUEST_COSTS.get(str(name), 1))
        except limits.TooOften as refusal:
            return too_often(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Show a refusal that no form has caught on the page that it came from."""
        if isinstance(error, NotYet):
            return error.response
        if isinstance(error, AlreadyDone):
            return answer_repeat(request, error.receipt)
        if not isinstance(error, Refusal):
            return None
        messages.error(request, str(error))
        return redirect(previous_page(request))

    def _keep_other_pages_whole(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """Have htmx load any other page in full, and swap in only a redirect to the same page."""
        here = urlsplit(previous_page(request)).path
        if response.status_code == 404 and not is_refresh(request) and person_of(request) is None:
            sign_in = f"{reverse('account_login')}?{urlencode({'next': here})}"
            return HttpResponseClientRedirect(sign_in, headers={"X-Sign-In": "needed"})
        if response.status_code == 302 and urlsplit(response["Location"]).path != here:
            moved = HttpResponseClientRedirect(response["Location"])
            moved.cookies = response.cookies
            return moved
        return response
