"""What lies in front of one browser: its roll options, and the result of its last roll."""

import datetime
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from ..access import Viewer
from ..forms.rolls import TrayForm
from ..forms.tools import ToolForm
from ..models import Campaign, Character, Fight, Roll, Step
from ..presenters.results import ResultCard, present_result
from ..queries.fights import steps

OPTIONS, TRAY, RESULT = "roll-options", "roll-tray", "roll-result"
SECRET = "roll-in-secret"  # one switch for every sheet, tray and tool
TOOLS = "roll-tools"
MOST_CHARACTERS = 10  # whose options are kept
MOST_TOOLS = 10
RESULT_LASTS = datetime.timedelta(minutes=30)


def in_secret(request: HttpRequest) -> bool:
    return bool(request.session.get(SECRET))


def keep_secret_switch(request: HttpRequest) -> None:
    request.session[SECRET] = "secret" in request.POST


def tool_values(request: HttpRequest) -> dict[str, Any]:
    """Return, by tool, what each was left with, or what has just been sent for it."""
    kept: dict[str, Any] = request.session.get(TOOLS, {})
    return kept | {request.POST["tool"]: request.POST} if "tool" in request.POST else kept


def keep_tool(request: HttpRequest, form: ToolForm) -> None:
    values = {name: form.data.get(name, "") for name in form.fields}
    others = [pair for pair in request.session.get(TOOLS, {}).items() if pair[0] != form.slug]
    request.session[TOOLS] = dict([*others, (form.slug, values)][-MOST_TOOLS:])


def options(request: HttpRequest, character: Character) -> dict[str, str]:
    kept: dict[str, str] = request.session.get(OPTIONS, {}).get(character.uid, {})
    return kept | ({"secret": "on"} if in_secret(request) else {})


def tray(request: HttpRequest) -> TrayForm:
    """As it was left, so that one tap rolls the same again."""
    return TrayForm(initial=request.session.get(TRAY, {}) | {"secret": in_secret(request)})


def keep_tray(request: HttpRequest) -> None:
    keep_secret_switch(request)
    if "quick" not in request.POST:
        request.session[TRAY] = {name: request.POST.get(name) for name in ("expression", "label")}


def keep_options(request: HttpRequest, character: Character, values: dict[str, str]) -> None:
    request.session[SECRET] = bool(values.pop("secret", ""))
    others = [pair for pair in request.session.get(OPTIONS, {}).items() if pair[0] != character.uid]
    request.session[OPTIONS] = dict([*others, (character.uid, values)][-MOST_CHARACTERS:])


def show_result(
    request: HttpRequest, place: Character | Campaign | Fight, roll: Roll | Step
) -> None:
    request.session[RESULT] = [place.uid, roll.uid]


def result(request: HttpRequest, place: Character | Campaign) -> ResultCard | None:
    """Return the roll last made here, unless it is too old to be taken for news."""
    where, uid = request.session.get(RESULT, ("", ""))
    if where != place.uid:
        return None
    roll = Roll.objects.filter(uid=uid, created__gt=timezone.now() - RESULT_LASTS).first()
    return present_result(roll) if roll else None


def step(request: HttpRequest, fight: Fight, viewer: Viewer) -> Step | None:
    """Until the fight moves on to another turn."""
    where, uid = request.session.get(RESULT, ("", ""))
    standing = steps(fight, viewer).filter(undone=False)
    own = standing.filter(uid=uid).first() if where == fight.uid else None
    return None if own and standing.filter(pk__gt=own.pk, moves_on=True).exists() else own


def clear_result(request: HttpRequest) -> None:
    request.session.pop(RESULT, None)
