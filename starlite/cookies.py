"""Cookies that are named for the site.

A browser shares a host's cookies among all its ports. Under Django's usual names, any other
Django site on the host would delete our session cookie, which is a guest's only key.
"""

from collections.abc import Callable

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token

# The names that releases up to 0.2 used.
OLD_SESSION, OLD_CSRF = "sessionid", "csrftoken"


class MessageStorage(CookieStorage):
    cookie_name = settings.MESSAGE_COOKIE_NAME


def adopt_old_cookies(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Carry a visitor's session, and the forms that they have open, over to the new names.

    The old cookies are never changed or deleted, since by now they may be another site's.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        old_session = _old_session(request)
        if old_session is not None:
            request.session = old_session
            request.session.modified = True  # The response then sets the new cookie.
        has_only_old_csrf = (
            OLD_CSRF in request.COOKIES and settings.CSRF_COOKIE_NAME not in request.COOKIES
        )
        if has_only_old_csrf and (old_session is not None or request.method == "POST"):
            request.COOKIES[settings.CSRF_COOKIE_NAME] = request.COOKIES[OLD_CSRF]
            get_token(request)  # The response then sets this one too.
        return get_response(request)

    return middleware


def leave_cookies_alone_in_the_background(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Keep the offline scripts' requests from changing any cookie that the browser has.

    One may be under way while its user signs in. It then names a session that has just been
    replaced, and Django would answer by deleting the new session's cookie.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "X-Offline-Copy" in request.headers:
            for name in request.COOKIES:
                response.cookies.pop(name, None)
        return response

    return middleware


def _old_session(request: HttpRequest) -> SessionStore | None:
    """Return the session that the old cookie names, if it is ours and there is no newer one."""
    if settings.SESSION_COOKIE_NAME in request.COOKIES or OLD_SESSION not in request.COOKIES:
        return None
    session = SessionStore(request.COOKIES[OLD_SESSION])
    return session if session.keys() else None
