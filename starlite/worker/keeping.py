"""Keeps a worker running for as long as the server does."""

import logging
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from ..processes import STARLITE

WORKER = [*STARLITE, "worker", "--until-input-ends"]
SECONDS_BETWEEN_LOOKS = 1
logger = logging.getLogger(__name__)


@contextmanager
def worker_beside() -> Iterator[None]:
    stop = threading.Event()
    (keeper := threading.Thread(target=_keep, args=[stop], daemon=True)).start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()


def _keep(stop: threading.Event) -> None:
    while not stop.is_set():
        # Where the data folder has gone, the command would make a new one, with a new key.
        if Path(settings.DATA).exists():
            # Leaving this block closes the worker's input, and waits for it to stop.
            with subprocess.Popen(WORKER, stdin=subprocess.PIPE) as worker:
                while worker.poll() is None and not stop.wait(SECONDS_BETWEEN_LOOKS):
                    pass
            if worker.returncode and not stop.is_set():
                logger.warning("The worker stopped with status %s. Restarting.", worker.returncode)
        stop.wait(SECONDS_BETWEEN_LOOKS)
