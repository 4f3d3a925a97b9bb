from collections.abc import Sequence
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rules.engine.words import counted

from .. import access
from ..actions import checks
from ..forms.checks import DiceForm
from ..models import Check, Session
from ..presenters.sessions import tell_result
from .identity import known_person
from .preview import preview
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
    form = DiceForm(request.POST, uid, check.rest_sides)
    if form.is_valid():
        with form.showing_refusals():
            if "correct" in request.POST:
                correct = partial(
                    checks.enter_check, person, check, **form.cleaned_data, correct=True
                )
                title = f"Correct {check.character.name}'s check?"
                return preview(request, viewer.campaign, title, correct) or redirect(check.session)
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
    return session_page(request, viewer, check.session, {uid: form})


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
    told = [check for check in settled if check.broke or len(settled) == 1]
    lines = [f"{check.character.name}: {tell_result(check).lower()}." for check in told]
    if held := len(settled) - len(told):
        lines.append(f"{counted(held, 'check')} held.")
    messages.success(request, " ".join(lines) or "That was already rolled.")
    return redirect(session)
