"""Takes jobs from the queue, and gives each a process, whose end gives its memory back.

The loop itself is so light that `serve` runs it on a thread, which spares the memory of a second
copy of the site while there is nothing to do.
"""

import logging
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from campaigns.actions import job_runs
from campaigns.models import Job
from campaigns.queries.jobs import has_unfinished

from ..database.presence import require_data
from ..processes import STARLITE
from .posting import Poster

AT_ONCE = 2  # so that one long job doesn't keep everyone else's waiting
POLL_SECONDS = 0.25
logger = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self.running: dict[subprocess.Popen[bytes], Job] = {}
        self.poster = Poster()
        self.last_fault = ""

    def work_until(self, stop: threading.Event) -> None:
        while not stop.wait(POLL_SECONDS):
            try:
                require_data()
                self._note_ended()
                self._start_more()
                self.poster.start_turns()
                self.last_fault = ""
            except Exception as error:  # whatever it was, nobody else would restart this loop
                if str(error) != self.last_fault:
                    logger.warning("The worker has to wait: %s", error)
                self.last_fault = str(error)
                connection.close()  # the next look connects afresh
        for process, job in self.running.items():
            process.communicate()  # which closes its input, and so stops it
            job_runs.put_back(job, has_crashed=False)
        self.poster.finish()

    def _start_more(self) -> None:
        while len(self.running) < AT_ONCE and has_unfinished() and (job := job_runs.claim_next()):
            command = [*STARLITE, "worker", "--job", job.uid, "--run", str(job.run)]
            self.running[subprocess.Popen(command, stdin=subprocess.PIPE)] = job

    def _note_ended(self) -> None:
        for process, job in list(self.running.items()):
            if process.poll() is not None:
                job_runs.put_back(job, has_crashed=True)
                del self.running[process]


@contextmanager
def worker_beside() -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=Worker().work_until, args=[stop], name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
