"""Taking in the changes that waited on a phone. Each has a one-use key, and so counts once."""

import logging
from typing import Any

from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.middleware.csrf import get_token
from pydantic import ValidationError

from rules.engine.dice import parse
from rules.engine.refusal import Refusal

from .. import access
from ..actions import hit_points, inventory, offline_rolls, one_use
from ..exchange.offline_changes import (
    MOST_AT_ONCE,
    ONE_CHANGE,
    AmountChange,
    AttemptRoll,
    Batch,
    DiceRoll,
    OfflineChange,
)
from ..models import Character, Person
from ..presenters.offline import amounts_of
from ..queries.offline import playable
from ..queries.receipts import receipt_for
from .http import form_page
from .identity import person_of
from .repeats import form_key

logger = logging.getLogger("starlite.offline")
DAMAGED = "The phone's record of this is damaged, so it can't be read."
NOT_YOURS = (
    "This browser can't change that character now. "
    "If you were signed out, sign in or open your personal link, and try again."
)


@form_page
def changes(request: HttpRequest) -> HttpResponse:
    """Return the reason, if any, why each change was refused. A GET gives the token to send."""
    if request.method != "POST":
        return JsonResponse({"token": get_token(request), "most": MOST_AT_ONCE})
    try:
        batch = Batch.model_validate_json(request.POST.get("batch", "{}"))
    except ValidationError:
        return HttpResponseBadRequest(f"Send a batch of at most {MOST_AT_ONCE} changes.")
    person = person_of(request)
    refusals = [_refusal_of(person, sent) for sent in batch.changes]
    touched = playable(person, [str(sent.get("character")) for sent in batch.changes])
    amounts = {character.uid: amounts_of(character) for character in touched}
    return JsonResponse({"refusals": refusals, "amounts": amounts})


def _refusal_of(person: Person | None, sent: dict[str, Any]) -> str:
    """Make one change unless it has been made, and return why not if it can't be."""
    try:
        change = ONE_CHANGE.validate_python(sent)
        key = _key_of(change)
        if person is None:
            return NOT_YOURS
        # This comes before the rights, which may have been lost since the change was saved.
        if not receipt_for(person, key):
            character = access.character(person, change.character, edit=True).character
            with one_use.using(key):
                _make(person, character, change)
    except ValidationError:
        return DAMAGED
    except Http404:
        return NOT_YOURS
    except Refusal as refusal:
        return str(refusal)
    except one_use.AlreadyDone:  # Another tab was sending it at the same moment.
        pass
    except Error:  # The database has failed, so the phone should send the whole batch again.
        raise
    except Exception:  # One change that the server can't handle mustn't hold up the rest for ever.
        logger.exception("Error in a change that was made offline")
        return "Something went wrong on the server."
    return ""


def _key_of(change: OfflineChange) -> str:
    if isinstance(change, AmountChange) and change.tap:
        values = change.tap.values.items()
        return form_key(change.tap.path, [(name, [value]) for name, value in values])
    return form_key("offline", [("key", [change.key])])


def _make(person: Person, character: Character, change: OfflineChange) -> None:
    match change:
        case AmountChange(kind="hit-points"):
            hit_points.change_hit_points(person, character, change.change, made_offline=change.made)
        case AmountChange():
            inventory.change_credits(person, character, change.change, made_offline=change.made)
        case AttemptRoll():
            offline_rolls.log_attempt(person, character, change.as_attempt(), change.made)
        case DiceRoll():
            dice = parse(change.dice)
            offline_rolls.log_dice(person, character, dice, change.faces, change.made)
