"""One run of one job, in a process that is there for nothing else.

It is stopped by being killed, whatever the reason, since every job must survive that anyway.
"""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil
from django.db import Error, connection

from campaigns.actions import job_runs
from campaigns.jobs.work import perform
from campaigns.models import Job

from ..logs import storage_fault

SECONDS_BETWEEN_REPORTS = 1
MOST_MINUTES = 30
NICENESS = 10
logger = logging.getLogger(__name__)


class _Reporter:
    """A reporter with its own thread, since the work's connection may be in a long transaction."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.latest: tuple[str, int | None] = ("", None)

    def __call__(self, doing: str, done: float | None = None, /) -> None:
        self.latest = (doing, None if done is None else int(100 * done))

    def report_until(self, finished: threading.Event) -> None:
        deadline = time.monotonic() + 60 * MOST_MINUTES
        while not finished.wait(SECONDS_BETWEEN_REPORTS):
            try:
                if time.monotonic() > deadline:
                    job_runs.refuse(
                        self.job, f"That took over the limit of {MOST_MINUTES} minutes."
                    )
                if not job_runs.report(self.job, *self.latest):
                    _die()
            except Error:
                connection.close()  # the next report connects afresh


def run(uid: str, number: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the worker to act on.
    threading.Thread(target=_die_with_the_worker, daemon=True).start()
    if connection.vendor == "sqlite":  # A long transaction is shorter if its pages stay in memory.
        connection.cursor().execute("PRAGMA cache_size = -50000")
    if job := Job.objects.filter(uid=uid, run=number, state=Job.State.RUNNING).first():
        # Changing a campaign that is in use holds its lock, which must be let go of soon.
        if hasattr(os, "nice") and not (job.upload_id and job.campaign_id):
            os.nice(NICENESS)
        reporter, finished = _Reporter(job), threading.Event()
        threading.Thread(target=reporter.report_until, args=[finished], daemon=True).start()
        _perform(job, reporter)
        finished.set()


def _perform(job: Job, reporter: _Reporter) -> None:
    start = time.perf_counter()
    try:
        perform(job, reporter)
    except Exception as error:
        if fault := storage_fault(error):
            logger.error("Storage has failed: %s", str(fault).strip().partition("\n")[0])
            reason = "The server's disk or database failed, so nothing was saved. Try again later."
        else:
            logger.exception("Error in a job: %s", job.kind)
            reason = "Something went wrong on the server, so nothing was saved."
        connection.close()
        job_runs.refuse(job, reason)
    logger.info("Job %s %.0f ms", job.kind, 1000 * (time.perf_counter() - start))


def _die_with_the_worker() -> None:
    os.read(sys.stdin.fileno(), 1)  # The worker holds the other end, which closes however it ends.
    _die()


def _die() -> None:
    for helper in psutil.Process().children(recursive=True):  # such as typst
        with suppress(psutil.Error):
            helper.kill()
    os._exit(1)
