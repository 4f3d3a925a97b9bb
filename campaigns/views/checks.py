from collections.abc import Sequence
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from rules.engine.words import counted

from .. import access
from ..access import Viewer
from ..actions import checks
from ..forms.checks import DiceForm
from ..models import Check, Session
from ..presenters.sessions import tell_result
from .http import is_htmx
from .identity import known_person
from .panels import is_from_a_screen, show_here
from .preview import preview
from .reveals import FROM_THE_REVEAL, go_back, reveal_alone
from .sessions import session_page


@require_POST
def roll_all(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, session = access.session(person, uid)
    return _announce(request, session, checks.roll_checks(person, session))


@require_POST
def roll(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, check = access.check(person, uid)
    return _announce(request, check.session, checks.roll_checks(person, check.session, only=check))


@require_POST
def enter(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, check = access.check(person, uid)
    form = DiceForm(request.POST, uid, check.rest_sides, in_reveal=FROM_THE_REVEAL in request.POST)
    if form.is_valid():
        with form.showing_refusals():
            if "correct" in request.POST:
                correct = partial(
                    checks.enter_check, person, check, **form.cleaned_data, correct=True
                )
                title = f"Correct {check.character.name}'s check?"
                question = preview(request, viewer.campaign, title, correct)
                return question or go_back(request, check.session)
            try:
                entered = checks.enter_check(
                    person,
                    check,
                    **form.cleaned_data,
                    roll_rest="roll_rest" in request.POST,
                )
            except checks.RestRollNeeded:
                form.offer_rest_roll = True
                raise
            return _announce(request, check.session, [entered])
    return _show_refused(request, viewer, check.session, form)


def _show_refused(
    request: HttpRequest, viewer: Viewer, session: Session, form: DiceForm
) -> HttpResponse:
    """Return the page that the dice were typed into, with what is wrong with them."""
    is_in_reveal = FROM_THE_REVEAL in request.POST
    shown = {"refused_in_reveal" if is_in_reveal else "refused_dice": form}
    if is_from_a_screen(request):
        return show_here(request, session, (), **shown)
    if is_in_reveal and is_htmx(request):
        return reveal_alone(request, viewer, form)
    return session_page(request, viewer, session, **shown)


@require_POST
def waive(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, check = access.check(person, uid)
    return _announce(request, check.session, [checks.waive_check(person, check)])


@require_POST
def rejudge(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, check = access.check(person, uid)
    return _announce(request, check.session, [checks.rejudge_check(person, check)])


def _announce(request: HttpRequest, session: Session, settled: Sequence[Check]) -> HttpResponse:
    if FROM_THE_REVEAL in request.POST or (settled and is_from_a_screen(request)):
        return go_back(request, session)  # The page shows the results better than a message could.
    told = [check for check in settled if check.broke or len(settled) == 1]
    lines = [f"{check.character.name}: {tell_result(check).lower()}." for check in told]
    if held := len(settled) - len(told):
        lines.append(f"{counted(held, 'check')} held.")
    messages.success(request, " ".join(lines) or "That was already rolled.")
    return go_back(request, session)
