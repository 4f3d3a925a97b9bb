import hashlib
import os
import signal
import socket
import sys
import threading
from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import segno
import uvicorn
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from ...accounts import links
from ...accounts.models import User
from ...database import backups
from ...server.addresses import as_in_url, every_ipv4_address, family_of, network_addresses
from ...server.protocol import Http
from ...server.upkeep import keep_up
from ...static_files import BUNDLES
from ...worker.queue import worker_beside
from ..base import SiteCommand

WITH_STATIC_FILES = ("django", "django-htmx", "django-ninja")
UNUSED = ["redoc*", "htmax*", "htmx-4*", "ext", "i18n"]
LOOPBACK_OF_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(SiteCommand):
    help = "Sets the site up if need be, and serves it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1)
        parser.add_argument("--lan", action="store_true", help="serve the local network")
        parser.add_argument(
            "--no-worker", action="store_true", help="leave heavy jobs to `starlite worker`"
        )

    def handle(
        self, *, host: str | None, port: int, workers: int, lan: bool, **options: Any
    ) -> None:
        host = host or ("0.0.0.0" if lan else "127.0.0.1")
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        _check_port(host, port)
        url, *other_urls = _publish(host, port)
        backups.clear_unfinished()
        call_command("migrate", verbosity=0)
        _collect_static()
        self.stdout.write(f"Star Lite is at {url} (data in {settings.DATA}). Ctrl+C stops it.")
        if lan:
            with suppress(UnicodeEncodeError):  # a terminal that can't draw it has the address
                segno.make_qr(url).terminal(compact=True)
        if other_urls:
            self.stdout.write(
                f"It is also at {', '.join(other_urls)}. If other devices reach only one of "
                "those, set STARLITE_URL to it, so that invitations lead there."
            )
        if settings.INVITE_ONLY and not User.objects.exists():
            self.stdout.write(f"Make the first account at {url}{links.signup_path()}")
        self.stdout.flush()
        connection.close()
        threading.Thread(target=keep_up, args=[threading.Event()], daemon=True).start()
        with nullcontext() if options["no_worker"] else worker_beside():
            _run_uvicorn(host, port, workers)


def _run_uvicorn(host: str, port: int, workers: int) -> None:
    # uvicorn raises the signal again once it has stopped, and the worker must be waited for.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.run(
        "starlite.asgi:application",
        host=host,
        port=port,
        workers=workers,
        http=Http,
        ws="none",
        access_log=False,  # paths hold personal links
        log_level="warning",
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_graceful_shutdown=5,
    )


def _check_port(host: str, port: int) -> None:
    """Bind without listening, or whoever is waiting for the site would take this for it."""
    try:
        with socket.socket(family_of(host)) as probe:
            if os.name == "posix":  # as the server will, so that it can restart at once
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
            if probe.family == socket.AF_INET6:
                probe.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)
            probe.bind((host, port))
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Can't listen on {host}, port {port}: {error}. Try another --port or --host."
        ) from error


def _publish(host: str, port: int) -> list[str]:
    """Accept the addresses that we listen on, and return the site's URLs, with the best first."""
    listens_everywhere = host in LOOPBACK_OF_EVERY_ADDRESS
    addresses = [host]
    if listens_everywhere:
        addresses = network_addresses(family_of(host)) or [LOOPBACK_OF_EVERY_ADDRESS[host]]
        # An interface may be plugged in later, and several workers on :: take IPv4 as well.
        settings.ALLOWED_HOSTS += every_ipv4_address()
    hosts = [as_in_url(address) for address in addresses]
    urls = [f"http://{name}:{port}" for name in hosts]
    if settings.PUBLIC_URL:
        urls = [settings.PUBLIC_URL]
    # This process has read its settings already; workers will read the environment.
    settings.ALLOWED_HOSTS += hosts
    os.environ["STARLITE_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)
    if listens_everywhere:  # invitations must work on other devices, even from localhost
        settings.PUBLIC_URL = os.environ["STARLITE_URL"] = urls[0]
    return urls


def _collect_static() -> None:
    digest = hashlib.sha256(str([*map(version, WITH_STATIC_FILES), BUNDLES]).encode())
    for file in sorted(Path(settings.STATICFILES_DIRS[0]).rglob("*.*")):
        digest.update(file.name.encode() + file.read_bytes())
    stamp = Path(settings.STATIC_ROOT) / ".collected"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        quietly = {"interactive": False, "verbosity": 0}
        call_command("collectstatic", clear=True, ignore_patterns=UNUSED, **quietly)
        stamp.write_text(digest.hexdigest())
