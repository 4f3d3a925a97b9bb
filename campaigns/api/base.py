"""Who is calling, how often they may, and what every operation shares."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Path, Schema
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict

from ..actions import accounts, limits
from ..models import Person
from ..queries.accounts import token_for

ANONYMOUS_SHARE = 4  # those with no valid token get this fraction of the rate
_T = TypeVar("_T")
ID_PATTERN = r"^[a-z0-9]{16}$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
PathId = Annotated[str, Path(pattern=ID_PATTERN)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Fault(BaseModel):
    code: str
    message: str
    fields: dict[str, str] = Field(description="What is wrong with each field, where that is known")


class Error(BaseModel):
    error: Fault


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 422, 429}): Error}


def limit_anonymous(request: HttpRequest) -> None:
    most = settings.API_RATE // ANONYMOUS_SHARE
    message = f"Without a valid token, the limit is {most} requests a minute."
    limits.spend(f"api:{limits.address_of(request.META['REMOTE_ADDR'])}", most, 60, message)


class Token(HttpBearer):
    def __call__(self, request: HttpRequest) -> Person | None:
        if (person := super().__call__(request)) is None:
            limit_anonymous(request)
        return person

    def authenticate(self, request: HttpRequest, token: str) -> Person | None:
        if (found := token_for(token.strip())) is None:
            return None
        message = f"The limit is {settings.API_RATE} requests a minute."
        limits.spend(f"api:person:{found.person_id}", settings.API_RATE, 60, message)
        accounts.note_use(found)
        if found.read_only and request.method != "GET":
            raise HttpError(403, "This token can only read.")
        return found.person


def caller(request: HttpRequest) -> Person:
    person: Person = request.auth  # type: ignore[attr-defined]
    return person


def one_use_key(request: HttpRequest) -> str:
    """Return a request's one-use key, which is a hash of its `Idempotency-Key` and its content."""
    key = request.headers.get("Idempotency-Key", "")
    if not key or request.method != "POST":
        return ""
    sent = f"{key} {request.get_full_path()}".encode() + request.body
    return hashlib.sha256(sent).hexdigest()[:32]


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)


class Page(BaseModel, Generic[_T]):
    count: int
    next: str | None = Field(description="The address of the next page, if there is one")
    items: list[_T]


def page(
    request: HttpRequest,
    paging: Paging,
    rows: Sequence[Any] | QuerySet[Any],
    show: Callable[[Any], Any],
) -> dict[str, Any]:
    count, end = (
        rows.count() if isinstance(rows, QuerySet) else len(rows),
        paging.offset + paging.limit,
    )
    query = request.GET.copy()
    query["offset"] = str(end)
    return {
        "count": count,
        "next": f"{request.path}?{query.urlencode()}" if end < count else None,
        "items": [show(row) for row in rows[paging.offset : end]],
    }
