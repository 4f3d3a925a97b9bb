"""Reading a webhook's address. No refusal repeats it, since it is a secret."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from django.conf import settings

from rules.engine.refusal import Refusal
from rules.engine.words import listed

_ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]{1,253}|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?"
    r"(?P<path>/[^?#\s]*)?(?:\?(?P<query>[^#\s]*))?",
    re.ASCII | re.IGNORECASE,
)
_PATH = re.compile(r"/api(?:/v\d{1,2})?/webhooks/\d{1,25}/[\w-]{1,200}", re.ASCII)
_USUAL_PORTS = {"https": "443", "http": "80"}
WHERE_TO_FIND_IT = "In Discord, use Copy Webhook URL, under the channel's Integrations."


@dataclass(frozen=True)
class WebhookAddress:
    scheme: str
    host: str  # with its port, unless that is the usual one
    path: str = field(repr=False)
    thread: str  # empty unless it posts in a thread or a forum

    @property
    def endpoint(self) -> str:
        return f"{self.scheme}://{self.host}{self.path}"

    @property
    def whole(self) -> str:
        return f"{self.endpoint}?thread_id={self.thread}" if self.thread else self.endpoint


def hint_of(address: str) -> str:
    """Return enough to tell two stored addresses apart, and nothing of the secret part."""
    parts = urlsplit(address)
    return f"{parts.netloc}, webhook …{parts.path.split('/')[-2][-4:]}"


def read_address(text: str) -> WebhookAddress:
    """Return the address in what was pasted, if this site may post to it."""
    found = _ADDRESS.fullmatch(text.strip().strip("<>"))
    if found is None:
        raise Refusal(f"That isn't a whole web address. {WHERE_TO_FIND_IT}", "webhook")
    scheme, name = found["scheme"].lower(), found["host"].lower()
    port = found["port"] or _USUAL_PORTS[scheme]
    host = name if port == _USUAL_PORTS[scheme] else f"{name}:{port}"
    path = (found["path"] or "").rstrip("/")
    if not _PATH.fullmatch(path):
        raise Refusal(f"That address isn't a webhook's. {WHERE_TO_FIND_IT}", "webhook")
    if not {host, f"{name}:{port}"} & set(settings.WEBHOOK_HOSTS):
        raise Refusal(_tell_allowed_hosts(host), "webhook")
    if scheme == "http" and not _is_loopback(name):
        raise Refusal("A webhook's address must begin with https.", "webhook")
    thread = parse_qs(found["query"] or "").get("thread_id", [""])[0]
    if not re.fullmatch("[0-9]{0,25}", thread):
        raise Refusal("The thread_id at the end of that address should be a number.", "webhook")
    return WebhookAddress(scheme, host, path, thread)


def _tell_allowed_hosts(host: str) -> str:
    allowed = f"only to {listed(settings.WEBHOOK_HOSTS)}" if settings.WEBHOOK_HOSTS else "nowhere"
    return (
        f"This site posts {allowed}. To allow {host}, whoever hosts the site can add it to "
        "STARLITE_WEBHOOK_HOSTS."
    )


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name == "localhost"
