import hashlib
import ipaddress
import os
import socket
import threading
from argparse import ArgumentParser
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import ifaddr
import segno
import uvicorn
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from ...accounts import links
from ...accounts.models import User
from ...server.upkeep import keep_up
from ...static_files import BUNDLES
from ..base import SiteCommand

WITH_STATIC_FILES = ("django", "django-htmx", "django-ninja")
UNUSED = ["redoc*", "htmax*", "htmx-4*", "ext", "i18n"]
EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Sets the site up if need be, and serves it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1)
        parser.add_argument("--lan", action="store_true", help="serve the local network")

    def handle(self, *, host: str | None, port: int, workers: int, lan: bool, **_: Any) -> None:
        host = host or ("0.0.0.0" if lan else "127.0.0.1")
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        _check_port(host, port)
        url = _publish(host, port)
        call_command("migrate", verbosity=0)
        _collect_static()
        self.stdout.write(f"Star Lite is at {url} (data in {settings.DATA}). Ctrl+C stops it.")
        if lan:
            with suppress(UnicodeEncodeError):  # a terminal that can't draw it has the address
                segno.make_qr(url).terminal(compact=True)
        if settings.INVITE_ONLY and not User.objects.exists():
            self.stdout.write(f"Make the first account at {url}{links.signup_path()}")
        self.stdout.flush()
        connection.close()
        threading.Thread(target=keep_up, args=[threading.Event()], daemon=True).start()
        uvicorn.run(
            "starlite.asgi:application",
            host=host,
            port=port,
            workers=workers,
            ws="none",
            access_log=False,  # paths hold personal links
            log_level="warning",
            server_header=False,
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_graceful_shutdown=5,
        )


def _check_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Can't listen on {host}, port {port}: {error}. Try another --port or --host."
        ) from error


def _publish(host: str, port: int) -> str:
    """Accept the addresses that we listen on. Gives the one to tell people."""
    hosts = [f"[{host}]" if ":" in host else host]
    if host in EVERY_ADDRESS:
        hosts = _network_addresses() or ["127.0.0.1"]
    url = settings.PUBLIC_URL or f"http://{hosts[0]}:{port}"
    # This process has read its settings already; workers will read the environment.
    settings.ALLOWED_HOSTS += hosts
    os.environ["STARLITE_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)
    if host in EVERY_ADDRESS:  # invitations must work on other devices, even from localhost
        settings.PUBLIC_URL = os.environ["STARLITE_URL"] = url
    return url


def _network_addresses() -> list[str]:
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    addresses = [ipaddress.ip_address(str(ip)) for ip in found]
    usable = [str(ip) for ip in addresses if not ip.is_loopback and not ip.is_link_local]
    # Home routers hand out 192.168 addresses; the others are often a VPN's or a container's.
    return sorted(usable, key=lambda ip: not ip.startswith("192.168."))


def _collect_static() -> None:
    digest = hashlib.sha256(str([*map(version, WITH_STATIC_FILES), BUNDLES]).encode())
    for file in sorted(Path(settings.STATICFILES_DIRS[0]).rglob("*.*")):
        digest.update(file.name.encode() + file.read_bytes())
    stamp = Path(settings.STATIC_ROOT) / ".collected"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        quietly = {"interactive": False, "verbosity": 0}
        call_command("collectstatic", clear=True, ignore_patterns=UNUSED, **quietly)
        stamp.write_text(digest.hexdigest())
