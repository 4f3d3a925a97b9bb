"""Settings that would fail obscurely, or in silence, each with its fix."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from urllib.parse import urlsplit

from environ import Env


def faults() -> Iterator[str]:
    if (url := _value("STARLITE_URL")) and not _is_a_sites_address(url):
        yield "STARLITE_URL must be a whole address with no path, such as https://games.example"
    if _value("STARLITE_SIGNUP").lower() not in ("", "open", "invite"):
        yield "STARLITE_SIGNUP must be open or invite."
    for name in ("STARLITE_API_RATE", "STARLITE_GUEST_RATE", "STARLITE_BACKUPS"):
        if name in os.environ and not _value(name).isdecimal():
            yield f"{name} must be a whole number."
    database = _value("DATABASE_URL")
    if database.startswith(("postgres", "psql", "pgsql")):
        if not find_spec("psycopg"):
            yield "PostgreSQL needs its driver. From the clone, run: pip install '.[postgres]'"
    elif database and not database.startswith("sqlite:"):
        yield "DATABASE_URL must be like postgres://user:password@host/name"
    if (mail := _value("EMAIL_URL")) and mail.partition("://")[0] not in Env.EMAIL_SCHEMES:
        yield "EMAIL_URL must be like smtp+tls://user:password@host:587"


def _value(name: str) -> str:
    return os.environ.get(name, "").strip()


def _is_a_sites_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(has_host) and parts.path in ("", "/")
