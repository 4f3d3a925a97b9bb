"""What lies in front of one browser: its roll options, and the dice that it last rolled."""

from typing import Any

from django.http import HttpRequest

from ..forms.rolls import TrayForm
from ..models import Character

OPTIONS, TRAY = "roll-options", "roll-tray"
SECRET = "roll-in-secret"  # one switch for every sheet, tray and tool
MOST_CHARACTERS = 10  # whose options are kept


def in_secret(request: HttpRequest) -> bool:
    return bool(request.session.get(SECRET))


def keep_secret_switch(request: HttpRequest) -> None:
    _keep(request, SECRET, "secret" in request.POST)


def options(request: HttpRequest, character: Character) -> dict[str, Any]:
    kept: dict[str, Any] = request.session.get(OPTIONS, {}).get(character.uid, {})
    return kept | ({"secret": "on"} if in_secret(request) else {})


def tray(request: HttpRequest) -> TrayForm:
    """Return the dice tray as it was left, so that one tap rolls the same again."""
    return TrayForm(initial=request.session.get(TRAY, {}) | {"secret": in_secret(request)})


def keep_tray(request: HttpRequest) -> None:
    keep_secret_switch(request)
    if "quick" not in request.POST:
        _keep(request, TRAY, {name: request.POST.get(name) for name in ("expression", "label")})


def keep_options(request: HttpRequest, character: Character, values: dict[str, Any]) -> None:
    _keep(request, SECRET, bool(values.pop("secret", "")))
    others = [pair for pair in request.session.get(OPTIONS, {}).items() if pair[0] != character.uid]
    own = [(character.uid, values)] if values else []
    _keep(request, OPTIONS, dict([*others, *own][-MOST_CHARACTERS:]))


def _keep(request: HttpRequest, name: str, value: object) -> None:
    """Store a value in the session only if it has changed, which spares most rolls a write."""
    if (request.session.get(name) or None) != (value or None):
        request.session[name] = value
