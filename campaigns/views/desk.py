"""What lies in front of one browser: its roll options, and the result of its last roll."""

from django.http import HttpRequest

from ..forms.rolls import SituationForm
from ..models import Campaign, Character, Roll

OPTIONS, RESULT = "roll-options", "roll-result"
MOST_CHARACTERS = 10  # whose options are kept


def options(request: HttpRequest, character: Character) -> dict[str, str]:
    kept: dict[str, str] = request.session.get(OPTIONS, {}).get(character.uid, {})
    return kept


def keep_options(
    request: HttpRequest, character: Character, *, without: tuple[str, ...] = ()
) -> None:
    others = [pair for pair in request.session.get(OPTIONS, {}).items() if pair[0] != character.uid]
    names = [name for name in SituationForm.base_fields if name not in without]
    values = {name: request.POST[name] for name in names if request.POST.get(name)}
    request.session[OPTIONS] = dict([*others, (character.uid, values)][-MOST_CHARACTERS:])


def show_result(request: HttpRequest, place: Character | Campaign, roll: Roll) -> None:
    request.session[RESULT] = [place.uid, roll.uid]


def result(request: HttpRequest, place: Character | Campaign) -> Roll | None:
    where, uid = request.session.get(RESULT, ("", ""))
    return Roll.objects.filter(uid=uid).first() if where == place.uid else None


def clear_result(request: HttpRequest) -> None:
    request.session.pop(RESULT, None)
