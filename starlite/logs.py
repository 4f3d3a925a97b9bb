"""Logs name a request by its route, never by its address, which may hold a personal link."""

import errno
import logging
import time
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

logger = logging.getLogger("starlite.requests")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def describe(request: HttpRequest) -> str:
    method = request.method if request.method in _METHODS else "?"
    return f"{method} /{request.resolver_match.route}" if request.resolver_match else f"{method} ?"


def requests(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = get_response(request)
        took = 1000 * (time.perf_counter() - start)
        logger.info("%s %d %.0f ms", describe(request), response.status_code, took)
        return response

    return middleware


def storage_fault(error: BaseException | None) -> BaseException | None:
    """Return the failure of the disk or the database that lies behind an error, if one does."""
    while error and not isinstance(error, OperationalError | InterfaceError):
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            break
        error = error.__cause__ or error.__context__
    return error


def without_addresses(record: logging.LogRecord) -> bool:
    """Filter one of Django's own reports of an error, so that it holds no address."""
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        record.msg, record.args = "Error at %s", (describe(request),)
        if fault := storage_fault(record.exc_info[1] if record.exc_info else None):
            reason = str(fault).strip().partition("\n")[0]
            record.msg, record.args, record.exc_info = "Storage has failed: %s", (reason,), None
    return True
