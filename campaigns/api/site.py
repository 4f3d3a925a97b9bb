"""The API as a whole, and its one shape of error."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from csp.decorators import csp_update
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

from rules.engine.refusal import Refusal

from ..actions import one_use
from ..actions.limits import TooOften
from ..exchange import files
from ..jobs.waiting import slow
from . import campaigns, characters, checks, journal, rolls, rules, sessions, sites
from .base import Token, one_use_key


class _WithinLimits(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        text, _ = files.decode(request.body)
        return files.parse_json(text)


api = NinjaAPI(
    title="Star Lite API",
    version="1",
    description="An unofficial tool for Fr. Dave's Star Lite. Make a token at `/data/tokens/`. "
    "A POST that carries an `Idempotency-Key` header can be sent again without a second effect.",
    urls_namespace="api",
    auth=Token(),
    parser=_WithinLimits(),
    # The reference page's icons are inline pictures, and it sizes things with inline styles.
    docs_decorator=csp_update({"img-src": ["data:"], "style-src": ["'unsafe-inline'"]}),
)
for module in (rules, characters, campaigns, sessions, checks, rolls, journal, sites):
    api.add_router("", module.router, tags=[module.__name__.rpartition(".")[2]])


def error(
    status: int, message: str, fields: dict[str, str] | None = None, code: str = ""
) -> HttpResponse:
    code = code or HTTPStatus(status).name.lower()
    body = {"error": {"code": code, "message": message, "fields": fields or {}}}
    return JsonResponse(
        body, status=status, headers={"WWW-Authenticate": "Bearer"} if status == 401 else {}
    )


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if isinstance(refusal, TooOften):
        response = error(429, str(refusal))
        response["Retry-After"] = refusal.wait
        return response
    return error(
        422, str(refusal), {refusal.field: str(refusal)} if refusal.field else {}, "refused"
    )


@api.exception_handler(one_use.AlreadyDone)
def _repeated(request: HttpRequest, repeat: one_use.AlreadyDone) -> HttpResponse:
    """Refuse a repeated request whose result has been undone.

    Any other repeat gets the first answer, and never comes here.
    """
    return error(422, str(repeat), code="refused")


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, invalid: ValidationError) -> HttpResponse:
    fields = {}
    for fault in invalid.errors[:20]:
        source, *place = fault["loc"]
        name = ".".join(map(str, place[source == "body" :])) or source
        fields[name] = fault["msg"].removeprefix("Value error, ")
    return error(
        422, "; ".join(f"{name}: {text}" for name, text in fields.items()), fields, "invalid"
    )


@api.exception_handler(HttpError)
def _http(request: HttpRequest, problem: HttpError) -> HttpResponse:
    if problem.status_code == 401:
        return error(401, "Send a valid token: Authorization: Bearer TOKEN.")
    cause = problem.__cause__
    return error(
        problem.status_code, f"{problem}: {cause}" if isinstance(cause, Refusal) else str(problem)
    )


@api.exception_handler(Http404)
def _missing(request: HttpRequest, _: Exception | None = None) -> HttpResponse:
    return error(404, "There is no such thing, or it isn't yours to see or change.")


def _in_our_shape(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @csrf_exempt
    def answer(request: HttpRequest, **arguments: str) -> HttpResponse:
        with one_use.using(one_use_key(request)):
            response = view(request, **arguments)
        if response.status_code == 405:
            allowed, response = response["Allow"], error(405, f"Use {response['Allow']} here.")
            response["Allow"] = allowed
        return response

    return answer


_urls: Any = api.urls
for _route in _urls[0]:
    _route.callback = _in_our_shape(_missing if _route.name == "api-root" else _route.callback)
    if _route.name == "export_campaign":
        slow(_route.callback)
urlpatterns = [
    path("", _urls),
    re_path("", _in_our_shape(_missing), name="api_unknown"),
]
