"""Notices that the site's data has been taken away from under a running server.

An open SQLite file that has been deleted still takes writes, and loses them when it is closed.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import OperationalError, connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse


class DataMissing(OperationalError):
    pass


def database_file() -> Path | None:
    """Return the file that holds the site, or None on PostgreSQL."""
    if connection.vendor != "sqlite":
        return None
    return Path(connection.settings_dict["NAME"]).resolve()


def require_data() -> None:
    """Refuse to go on without the data folder and the database's file."""
    is_in_a_file = connection.vendor == "sqlite"
    for path in [settings.DATA, *([connection.settings_dict["NAME"]] if is_in_a_file else [])]:
        if not Path(path).exists():
            raise DataMissing(f"{path} is gone. Put it back, or restore a backup and restart.")
    if _has_stale_file_open():
        connection.close()  # The next query opens the file that has taken its place.


def guard_data(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        require_data()
        response = get_response(request)
        if _has_stale_file_open():
            raise DataMissing(f"{database_file()} was removed while it was in use.")
        return response

    return middleware


@receiver(connection_created)
def _note_opened_file(connection: Any, **_: Any) -> None:
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():
        connection.opened_file = Path(connection.settings_dict["NAME"]).stat()


def _has_stale_file_open() -> bool:
    opened = getattr(connection, "opened_file", None)
    if opened is None or connection.connection is None:
        return False
    try:
        return not os.path.samestat(opened, Path(connection.settings_dict["NAME"]).stat())
    except FileNotFoundError:
        return True
