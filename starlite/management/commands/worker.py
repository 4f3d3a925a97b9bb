import signal
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from ...worker import running
from ...worker.queue import Worker
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Runs imports, large downloads and PDFs, and posts to Discord. `serve` starts one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # These are for the processes that the worker starts.
        parser.add_argument("--job", help=SUPPRESS)
        parser.add_argument("--run", type=int, help=SUPPRESS)

    def handle(self, *, job: str | None, run: int, **_: Any) -> None:
        if job:
            running.run(job, run)
            return
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        self.require_own_folder()
        self.require_current_database()
        self.stdout.write("The worker is waiting for jobs. Ctrl+C stops it.")
        self.stdout.flush()
        Worker().work_until(stop)
