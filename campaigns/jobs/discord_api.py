"""One request to Discord, and what its answer means."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from importlib.metadata import version
from typing import Any

import httpx
from django.utils.encoding import iri_to_uri

from ..models import Webhook
from ..queries.webhook_addresses import WebhookAddress

TIMEOUT = httpx.Timeout(10, connect=5, write=5)
LONGEST_ASKED_WAIT = 24 * 60 * 60  # in seconds
# These are the `code`s in Discord's errors.
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK = 10003, 10008, 10015
TOO_MANY_EDITS, NEEDS_A_THREAD = 30046, 220001


class Outcome(Enum):
    SENT = auto()
    FAILED = auto()  # with a fault, which may or may not be final
    REJECTED = auto()  # for what it says, so trying again wouldn't help
    MESSAGE_LOST = auto()
    EDITS_CAPPED = auto()


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    fault: str = ""
    detail: str = ""
    message_id: str = ""
    wait: float = 0  # the seconds that Discord wants before the next request


def send(address: WebhookAddress, text: str, message_id: str, site: str) -> Answer:
    """Post a message. With its id, edit it instead, or delete it if there is no text."""
    url, query = address.endpoint, {"thread_id": address.thread} if address.thread else {}
    if message_id:
        method, url = "PATCH" if text else "DELETE", f"{url}/messages/{message_id}"
    else:
        method, query = "POST", query | {"wait": "true"}  # Otherwise success doesn't mean saved.
    try:
        response = httpx.request(
            method,
            url,
            params=query,
            json={"content": text, "allowed_mentions": {"parse": []}} if text else None,
            headers={"User-Agent": f"DiscordBot ({iri_to_uri(site)}, {version('starlite-rpg')})"},
            timeout=TIMEOUT,
            follow_redirects=False,
            trust_env=False,  # A proxy would be a host that the settings don't name.
        )
    except httpx.HTTPError as error:  # Its text may hold the address, so only its kind is kept.
        is_slow = isinstance(error, httpx.TimeoutException)
        detail = "no answer in time" if is_slow else "no connection"
        return Answer(Outcome.FAILED, Webhook.Fault.SILENT, detail)
    return _read(response)


def _read(response: httpx.Response) -> Answer:
    status, body, headers = response.status_code, _json_of(response), response.headers
    code = body.get("code")
    detail = f"HTTP {status}, code {code}"[:40] if isinstance(code, int) else f"HTTP {status}"
    if response.is_success:
        is_spent = headers.get("X-RateLimit-Remaining") == "0"
        wait = _seconds(headers.get("X-RateLimit-Reset-After")) if is_spent else 0
        number = str(body.get("id", ""))[:30]
        return Answer(Outcome.SENT, message_id=number if number.isdecimal() else "", wait=wait)
    if code == TOO_MANY_EDITS:
        return Answer(Outcome.EDITS_CAPPED)
    if code == UNKNOWN_MESSAGE and response.request.method != "POST":
        return Answer(Outcome.MESSAGE_LOST)
    if status == httpx.codes.TOO_MANY_REQUESTS:
        wait = _seconds(body.get("retry_after", headers.get("Retry-After")))
        return Answer(Outcome.FAILED, Webhook.Fault.BUSY, detail, wait=wait)
    if code == UNKNOWN_WEBHOOK or status == httpx.codes.UNAUTHORIZED:
        return Answer(Outcome.FAILED, Webhook.Fault.GONE, detail)
    if code in (UNKNOWN_CHANNEL, NEEDS_A_THREAD):
        return Answer(Outcome.FAILED, Webhook.Fault.NO_THREAD, detail)
    if status in (httpx.codes.BAD_REQUEST, httpx.codes.REQUEST_ENTITY_TOO_LARGE):
        return Answer(Outcome.REJECTED, detail=detail)
    fault = Webhook.Fault.REDIRECTED if response.is_redirect else Webhook.Fault.FAILING
    return Answer(Outcome.FAILED, fault, detail)


def _json_of(response: httpx.Response) -> dict[str, Any]:
    """Return the answer's object. An error page from a proxy on the way has none."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return 0
    return min(max(seconds, 0), LONGEST_ASKED_WAIT) if math.isfinite(seconds) else 0
