"""One-use keys, which give a request that is sent twice a single effect.

The site runs each request inside `using(key)`. Every transaction helper in `writing` calls `claim`,
which stores a receipt or, if another request has stored it, raises `AlreadyDone`. So an action has
nothing to check. The decorators here only say what a repeat returns in place of that exception,
and let a script pass a `key` of its own.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

from django.apps import apps
from django.core.exceptions import ObjectDoesNotExist
from django.db import connection, transaction
from django.db.models import Model

from ..models import Person, Receipt
from ..queries.receipts import receipt_for
from . import sql

ALREADY_DONE = "That was already saved, so it wasn't done again."
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class AlreadyDone(Exception):
    def __init__(self, receipt: Receipt) -> None:
        super().__init__(ALREADY_DONE)
        self.receipt = receipt


@dataclass
class KeyInUse:
    key: str  # empty lets everything through
    receipt: Receipt | None = None  # once this request has stored it


_current: ContextVar[KeyInUse | None] = ContextVar("one-use key", default=None)


@contextmanager
def using(key: str) -> Iterator[KeyInUse]:
    """Put the actions inside under this key. Between them, they take effect once."""
    token = _current.set(in_use := KeyInUse(key))
    try:
        yield in_use
    finally:
        _current.reset(token)


def current_key() -> str:
    in_use = _current.get()
    return in_use.key if in_use else ""


def claim(person: Person) -> None:
    """Claim the request's one-use key, or raise `AlreadyDone` if it has been used.

    Call it inside the action's transaction, so that a refusal or a preview gives the key back.
    """
    in_use = _current.get()
    if in_use and in_use.key:
        if receipt := _new_receipt(person, in_use.key):
            in_use.receipt = receipt
        elif (receipt := receipt_for(person, in_use.key)) != in_use.receipt:
            assert receipt
            raise AlreadyDone(receipt)


def _new_receipt(person: Person, key: str) -> Receipt | None:
    """Store a receipt unless there is one. On PostgreSQL this waits for a twin request to end."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Receipt._meta.db_table} (person_id, key, next_page) VALUES (%s, %s, '') "
            "ON CONFLICT DO NOTHING RETURNING id",
            [person.pk, key],
        )
        stored = cursor.fetchall()
    return Receipt(pk=stored[0][0], person=person, key=key) if stored else None


def note_next_page(in_use: KeyInUse, address: str) -> bool:
    """Note where a request led, and return whether it had stored anything."""
    if in_use.receipt is None:
        return False
    # It isn't looked up by its id, which SQLite gives to the next writer if this one was rolled
    # back.
    stored = Receipt.objects.filter(person=in_use.receipt.person_id, key=in_use.key)
    return bool(stored.update(next_page=address))


def repeat_gives_nothing(
    action: Callable[_Arguments, _Result | None],
) -> Callable[_Arguments, _Result | None]:
    @wraps(action)
    def once(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result | None:
        try:
            with _own_key_or_current(kwargs.get("key")):
                return action(*args, **kwargs)
        except AlreadyDone:
            return None

    return once


def repeat_gives_first_result(
    action: Callable[_Arguments, _Result],
) -> Callable[_Arguments, _Result]:
    """Decorate an action, so that a repeated request returns what the first one did.

    The action must return a row, or a tuple of rows and numbers.
    """

    @wraps(action)
    def once(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        try:
            with _own_key_or_current(kwargs.get("key")) as in_use, transaction.atomic():
                result = action(*args, **kwargs)
                if in_use and in_use.receipt:
                    sql.update_row(in_use.receipt, {"result": _stored(result)})
                return result
        except AlreadyDone as repeat:
            if repeat.receipt.result is None:  # The key was used for something else.
                raise
            try:
                return cast(_Result, _loaded(repeat.receipt.result))
            except ObjectDoesNotExist:  # What it made has since been undone.
                raise repeat from None

    return once


@contextmanager
def _own_key_or_current(key: object) -> Iterator[KeyInUse | None]:
    if key and key != current_key():
        with using(str(key)) as in_use:
            yield in_use
    else:
        yield _current.get()


def _stored(result: object) -> Any:
    if isinstance(result, tuple):
        return [_stored(part) for part in result]
    if isinstance(result, Model):
        return {"table": result._meta.model_name, "row": result.pk}
    return result


def _loaded(stored: Any) -> object:
    if isinstance(stored, list):
        return tuple(_loaded(part) for part in stored)
    if isinstance(stored, dict):
        return apps.get_model("campaigns", stored["table"]).objects.get(pk=stored["row"])
    return stored
