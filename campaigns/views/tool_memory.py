"""What one browser last set its tools to, and the dice that it last typed."""

from typing import Any

from django.http import HttpRequest

from ..forms.tools import ToolForm

OPTIONS, DICE = "roll-tools", "typed-dice"
MOST_TOOLS = 10
MOST_DICE = 3


def options(request: HttpRequest) -> dict[str, Any]:
    """Return what each tool was left with, by its slug."""
    kept: dict[str, Any] = request.session.get(OPTIONS, {})
    return kept


def keep_options(request: HttpRequest, form: ToolForm) -> None:
    values = {name: form.data.get(name, "") for name in form.fields}
    others = [pair for pair in options(request).items() if pair[0] != form.slug]
    request.session[OPTIONS] = dict([*others, (form.slug, values)][-MOST_TOOLS:])


def recent_dice(request: HttpRequest) -> list[str]:
    kept: list[str] = request.session.get(DICE, [])
    return kept


def keep_dice(request: HttpRequest, text: str) -> None:
    request.session[DICE] = list(dict.fromkeys([text, *recent_dice(request)]))[:MOST_DICE]
