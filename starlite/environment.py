"""Reads settings from the environment, and finds those that would fail obscurely or in silence."""

import os
import re
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from urllib.parse import urlsplit

from environ import Env

ESCAPES = "In the password, write / as %2F, ? as %3F and # as %23."


def value(name: str) -> str:
    return os.environ.get(name, "").strip()


def listed(name: str, default: str = "") -> list[str]:
    """Return the items of a setting, which commas, spaces or both may separate."""
    return os.environ.get(name, default).replace(",", " ").split()


def faults() -> Iterator[str]:
    """Yield the fix for each wrong setting. None repeats the value, which may hold a password."""
    if (url := value("STARLITE_URL")) and not _is_a_sites_address(url):
        yield "STARLITE_URL must be a whole address with no path, such as https://games.example"
    if value("STARLITE_SIGNUP").lower() not in ("", "open", "invite"):
        yield "STARLITE_SIGNUP must be open or invite."
    for name in ("STARLITE_API_RATE", "STARLITE_GUEST_RATE", "STARLITE_BACKUPS"):
        if name in os.environ and not value(name).isdecimal():
            yield f"{name} must be a whole number."
    if any("/" in host for host in listed("STARLITE_WEBHOOK_HOSTS")):
        yield "STARLITE_WEBHOOK_HOSTS must list hosts alone, such as discord.com or localhost:9000"
    database = value("DATABASE_URL")
    if database.startswith(("postgres", "psql", "pgsql")):
        if not find_spec("psycopg"):
            yield "PostgreSQL needs its driver. From the clone, run: pip install '.[postgres]'"
        if not _is_readable(database, Env.db_url_config):
            yield f"DATABASE_URL must be like postgres://user:password@host/name. {ESCAPES}"
    elif database and not database.startswith("sqlite:"):
        yield "DATABASE_URL must be like postgres://user:password@host/name"
    if mail := value("EMAIL_URL"):
        is_known = mail.partition("://")[0] in Env.EMAIL_SCHEMES
        if not is_known or not _is_readable(mail, Env.email_url_config):
            yield f"EMAIL_URL must be like smtp+tls://user:password@host:587. {ESCAPES}"


def _is_readable(url: str, read: Callable[[str], object]) -> bool:
    """Return whether a URL will be read as it was meant.

    A / or a ? in a password ends the host early, and the password's start becomes the port.
    """
    try:
        read(url)
    except ValueError:
        return False
    after_host = re.match(r"[^/]*//[^/?]+(/[^?]*|\?[^=]*)", url)
    return after_host is None or "@" not in after_host[1]


def _is_a_sites_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(has_host) and parts.path in ("", "/")
