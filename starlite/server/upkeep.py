"""Runs `starlite upkeep` once a day, in a process of its own so that the server stays small."""

import subprocess
import sys
import threading
import time
from pathlib import Path

from django.conf import settings

from ..database.backups import A_DAY


def keep_up(stop: threading.Event, first_wait: float = 60, wait: float = 3600) -> None:
    """It goes by the time of the last run, since a laptop sleeps and a server restarts."""
    stamp = Path(settings.DATA) / "last-upkeep"
    while not stop.wait(first_wait):
        if not stamp.exists() or abs(time.time() - stamp.stat().st_mtime) > A_DAY - wait:
            command = [sys.executable, "-c", "from starlite.cli import main; main()", "upkeep"]
            if subprocess.run(command, check=False).returncode == 0:
                stamp.touch()
        first_wait = wait
