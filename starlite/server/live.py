"""Server-sent events that announce a campaign's revision and counters, and nothing else."""

import asyncio
import logging
import re
import signal
from concurrent.futures import Executor
from types import FrameType

from django.db import Error, connection

from campaigns.queries.campaigns import Progress, progress_of
from campaigns.views.live import COUNTERS, as_events

from ..database.presence import require_data
from .types import App, Message, Receive, Send

PATH = re.compile(r"/live/([a-z0-9]+)")
STREAM_QUERIES = (b"", COUNTERS.encode())  # with any other, Django answers once
POLL_SECONDS = 0.15
KEEP_ALIVE_SECONDS = 15  # live.js reconnects when it has missed two
HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # This asks nginx not to buffer.
]
logger = logging.getLogger(__name__)

Inbox = asyncio.Queue[Progress | None]  # None ends the stream


class Streams:
    """An ASGI app that serves the streams, and passes every other request on to `pages`."""

    def __init__(self, pages: App, reader: Executor) -> None:
        self.pages, self.reader = pages, reader
        self.listeners: dict[str, set[Inbox]] = {}
        self.announced: dict[str, Progress] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live_and_die(receive, send)
        elif (match := PATH.fullmatch(scope["path"])) and scope["query_string"] in STREAM_QUERIES:
            await self._stream(match[1], receive, send, with_counters=bool(scope["query_string"]))
        else:
            await self.pages(scope, receive, send)

    async def _live_and_die(self, receive: Receive, send: Send) -> None:
        await receive()
        watcher = asyncio.create_task(self._watch())
        for number in (signal.SIGINT, signal.SIGTERM):
            self._end_streams_on(number)
        await send({"type": "lifespan.startup.complete"})
        await receive()
        watcher.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    def _end_streams_on(self, number: int) -> None:
        """End every stream on this signal, since the server won't stop while a response is open."""
        loop, servers_handler = asyncio.get_running_loop(), signal.getsignal(number)

        def handler(number: int, frame: FrameType | None) -> None:
            for campaign in self.listeners:
                loop.call_soon_threadsafe(self._tell, campaign, None)
            if callable(servers_handler):
                servers_handler(number, frame)

        signal.signal(number, handler)

    def _tell(self, campaign: str, progress: Progress | None) -> None:
        for inbox in self.listeners.get(campaign, ()):
            inbox.put_nowait(progress)

    async def _watch(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if not (watched := list(self.listeners)):
                continue
            current = await loop.run_in_executor(self.reader, _read_progress, watched)
            if current is None:
                continue
            for campaign in watched:
                progress = current.get(campaign)
                if progress is None:
                    self._tell(campaign, None)
                elif campaign in self.listeners and progress != self.announced.get(campaign):
                    self.announced[campaign] = progress
                    self._tell(campaign, progress)

    async def _stream(
        self, campaign: str, receive: Receive, send: Send, *, with_counters: bool
    ) -> None:
        inbox = Inbox()
        if campaign in self.announced:
            inbox.put_nowait(self.announced[campaign])
        self.listeners.setdefault(campaign, set()).add(inbox)
        hang_up = asyncio.create_task(_end_on_disconnect(receive, inbox))
        try:
            await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
            while event := await self._next_event(campaign, inbox, with_counters):
                await send({"type": "http.response.body", "body": event, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            hang_up.cancel()
            self.listeners[campaign].remove(inbox)
            if not self.listeners[campaign]:
                del self.listeners[campaign]
                self.announced.pop(campaign, None)

    async def _next_event(self, campaign: str, inbox: Inbox, with_counters: bool) -> bytes:
        """Return what to send next, or nothing when the stream should end.

        A quiet stream repeats the revision, because a page's script never sees a comment.
        """
        try:
            async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                progress = await inbox.get()
        except TimeoutError:
            if campaign not in self.announced:  # The database hasn't answered yet.
                return b":\n\n"
            progress = self.announced[campaign]
        if progress is None:
            return b""
        return as_events(progress, retry=1000, with_counters=with_counters).encode()


async def _end_on_disconnect(receive: Receive, inbox: Inbox) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    inbox.put_nowait(None)


def _read_progress(campaigns: list[str]) -> dict[str, Progress] | None:
    try:
        require_data()
        return progress_of(campaigns)
    except Error as error:
        logger.warning("Live updates can't read the database: %s", error)
        connection.close()  # The next read connects afresh.
        return None
