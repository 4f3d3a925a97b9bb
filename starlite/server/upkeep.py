"""Runs `starlite upkeep` once a day, in a process of its own so that the server stays small."""

import subprocess
import threading
import time
from pathlib import Path

from django.conf import settings

from ..processes import STARLITE

A_DAY = 24 * 60 * 60
UPKEEP = [*STARLITE, "upkeep"]


def keep_up(stop: threading.Event, first_wait: float = 60, wait: float = 3600) -> None:
    """Run the upkeep command once a day, until `stop` is set.

    It goes by the time of the last run, since a laptop sleeps and a server restarts.
    """
    stamp = Path(settings.DATA) / "last-upkeep"
    while not stop.wait(first_wait):
        is_due = not stamp.exists() or abs(time.time() - stamp.stat().st_mtime) > A_DAY - wait
        # Where the data folder has gone, the command would make a new one, with a new key.
        if is_due and stamp.parent.exists() and subprocess.run(UPKEEP, check=False).returncode == 0:
            stamp.touch()
        first_wait = wait
