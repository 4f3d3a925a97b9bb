"""Gives requests to Django so that no client, and no kind of request, can hold up the others.

A thread is taken only once a request has arrived whole, and is let go before its answer is sent.
"""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any

from a2wsgi.wsgi import build_environ
from django.conf import settings

from campaigns.exchange.shelf import scratch_file, size_of
from campaigns.jobs.waiting import AWAITED_JOB, WAIT_HEADER
from campaigns.views.http import route_of

from .awaited_jobs import AwaitedJobs
from .types import Message, Receive, Send

MEGABYTE = 1024 * 1024
ENVELOPE = 64 * 1024  # what a form adds to a file that is just within the limit
PIECE = 64 * 1024
DISK_FULL = "The server's disk is full, so that wasn't saved."
STOPPING = "The server is stopping. The work carries on when it is back, under Your data."
Wsgi = Callable[[Any, Any], Iterable[bytes]]


@dataclass
class _Answer:
    status: int
    headers: list[tuple[str, str]]
    body: IO[bytes]


class _Refused(Exception):
    def __init__(self, status: int, text: str) -> None:
        self.status, self.text = status, text


class Pages:
    def __init__(self, django: Wsgi, awaited: AwaitedJobs) -> None:
        self.django, self.awaited = django, awaited
        # Writers may all be waiting for a lock, and files take a while, yet pages must be read.
        self.readers = ThreadPoolExecutor(4, "read")
        self.writers = ThreadPoolExecutor(4, "write")
        self.slow = ThreadPoolExecutor(3, "slow")

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            with scratch_file() as body:
                if not await _read_whole(receive, body):
                    return
                answer = await self._answer(scope, body, "")
                while job := dict(answer.headers).get(WAIT_HEADER):
                    answer.body.close()
                    try:
                        if not await self.awaited.wait_for(job, receive):
                            return
                    except asyncio.CancelledError as stop:
                        raise _Refused(503, STOPPING) from stop
                    answer = await self._answer(scope, body, job)
        except _Refused as refusal:
            headers = [("Content-Type", "text/plain"), ("Connection", "close")]
            answer = _Answer(refusal.status, headers, scratch_file())
            answer.body.write(refusal.text.encode())
        await _send(answer, send)

    async def _answer(self, scope: Any, body: Any, job: str) -> _Answer:
        environ: Any = build_environ(scope, body)
        # Django reads only as much as CONTENT_LENGTH says, and a chunked request has none.
        environ |= {"CONTENT_LENGTH": str(size_of(body)), AWAITED_JOB: job}
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads_for(scope), self._call_django, environ)

    def _threads_for(self, scope: Message) -> ThreadPoolExecutor:
        if (route := route_of(scope["path"])) and hasattr(route.func, "is_slow"):
            return self.slow
        # The API counts its requests in the database, so even its reads may write.
        may_write = scope["method"] not in ("GET", "HEAD") or scope["path"].startswith("/api/")
        return self.writers if may_write else self.readers

    def _call_django(self, environ: Message) -> _Answer:
        answer = _Answer(0, [], scratch_file())

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            answer.status, answer.headers = int(status[:3]), headers

        response: Any = self.django(environ, start_response)
        try:
            for piece in response:
                _write(answer.body, piece, "The server's disk is too full to send that.")
        finally:
            response.close()
        return answer


async def _read_whole(receive: Receive, body: IO[bytes]) -> bool:
    """Store the request's body, and return whether the client stayed to send all of it."""
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    while (message := await receive())["type"] != "http.disconnect":
        _write(body, message.get("body", b""), DISK_FULL)
        if body.tell() > limit + ENVELOPE:
            text = f"That is too much to send at once. The limit is {limit // MEGABYTE} MB."
            raise _Refused(413, text)
        if not message.get("more_body"):
            return True
    return False


def _write(file: IO[bytes], content: bytes, if_full: str) -> None:
    try:
        file.write(content)
    except OSError as error:
        raise _Refused(503, if_full) from error


async def _send(answer: _Answer, send: Send) -> None:
    headers = [(name.encode(), value.strip().encode("latin1")) for name, value in answer.headers]
    with answer.body as body:
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        size, more = size_of(body), True
        while more:
            piece = body.read(PIECE)
            more = body.tell() < size
            await send({"type": "http.response.body", "body": piece, "more_body": more})
