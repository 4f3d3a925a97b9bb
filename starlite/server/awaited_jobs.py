"""Keeps a script's request waiting for its job, on no thread."""

import asyncio
from concurrent.futures import Executor

from django.db import Error, connection

from campaigns.queries.jobs import is_unfinished

from .types import Receive

POLL_SECONDS = 0.2


class AwaitedJobs:
    def __init__(self, reader: Executor) -> None:
        self.reader = reader

    async def wait_for(self, job: str, receive: Receive) -> bool:
        """Return once the job has finished or the client has gone, and say whether it stayed."""
        loop, hang_up = asyncio.get_running_loop(), asyncio.ensure_future(receive())
        try:
            while await loop.run_in_executor(self.reader, _must_wait, job):
                await asyncio.wait([hang_up], timeout=POLL_SECONDS)
                if hang_up.done():
                    return False
            return True
        finally:
            hang_up.cancel()


def _must_wait(job: str) -> bool:
    try:
        return is_unfinished(job)
    except Error:
        connection.close()  # The next read connects afresh.
        return False  # Django then tells the client what is wrong.
