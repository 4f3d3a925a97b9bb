"""One notion of who is acting, for guests, link holders and accounts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import Http404, HttpRequest

from ..access import CharacterAccess
from ..actions import people
from ..models import Person
from ..queries.accounts import guest_with

# Signing in changes the session's key but keeps its contents, so the guest lives in those.
GUEST = "guest"


def person_of(request: HttpRequest) -> Person | None:
    """Return who is asking, or None for a visitor who has stored nothing yet."""
    if request.user.is_authenticated:
        return getattr(request.user, "person", None)
    guest = guest_of(request)
    if guest and people.note_visit(guest):
        request.session.modified = True  # The cookie then lasts from this visit on.
    return guest


def guest_of(request: HttpRequest) -> Person | None:
    """Return the guest whose key this browser holds, even if an account is signed in over it."""
    token = request.session.get(GUEST, "")
    # Guests are remembered for this request alone.
    found = vars(request).setdefault("guests_by_token", {"": None})
    if token not in found:
        found[token] = guest_with(token)
    guest: Person | None = found[token]
    return guest


def known_person(request: HttpRequest) -> Person:
    """Return who is asking, or answer 404 to a visitor who has stored nothing yet."""
    person = person_of(request)
    if person is None:
        raise Http404
    return person


def any_person(request: HttpRequest) -> Person:
    """Return who is asking. A visitor who has stored nothing yet becomes a guest."""
    if request.user.is_authenticated:
        return person_of(request) or people.person_for(request.user)
    if (person := person_of(request)) is None:
        person = people.new_guest()
        request.session[GUEST] = person.token
    return person


def adopt_guest(request: HttpRequest, user: Any) -> None:
    if guest := guest_of(request):
        people.adopt(guest, user)
    request.session.pop(GUEST, None)


@contextmanager
def keeping_guest(request: HttpRequest) -> Iterator[None]:
    """Keep a guest's key across signing out, which empties the session that holds it."""
    token = request.session.get(GUEST)
    yield
    if token:
        request.session[GUEST] = token


def note_rights(request: HttpRequest, rights: CharacterAccess) -> None:
    """Let the screen that answers this request use the rows that its action held under the lock."""
    vars(request)["rights_as_written"] = rights


def rights_as_written(request: HttpRequest) -> CharacterAccess | None:
    return vars(request).get("rights_as_written")
