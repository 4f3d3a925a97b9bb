import secrets
from base64 import b32encode
from collections.abc import Collection
from typing import Any, Self

from django.db import models
from django.db.models.base import ModelState

MAX_NAME = 100
MAX_NOTES = 50_000
MAX_PLAYERS = 200
MAX_CHARACTERS = 2_000
MAX_SESSIONS = 5_000
MAX_SESSION_NUMBER = 99_999
MAX_MODIFIER = 99
FIRST_TABLE = 1
MAX_TABLES = 4  # sessions that an open table can have under way at once
MAX_COUNT = 999  # for a typed streak, rest counter or adventure count


def new_uid() -> str:
    """Return an unguessable id for an address. It gives no rights."""
    return b32encode(secrets.token_bytes(10)).decode().lower()


def new_token() -> str:
    """Return a secret that gives rights to whoever has it."""
    return b32encode(secrets.token_bytes(20)).decode().lower()


class QuicklyRead(models.Model):
    class Meta:
        abstract = True

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any]) -> Self:
        """Fill the row in directly, in a quarter of the time. It sends no signal of being made."""
        row = cls.__new__(cls)
        vars(row).update(zip(field_names, values, strict=True), _state=ModelState())
        row._state.adding, row._state.db = False, db
        return row


class Addressed(QuicklyRead):
    uid = models.CharField(max_length=16, unique=True, default=new_uid)

    class Meta:
        abstract = True
