"""Reads a request's whole body before Django is called.

Otherwise a chunked POST arrives empty, and a few slow uploads hold every thread.
"""

from tempfile import SpooledTemporaryFile

from django.conf import settings

from .types import App, Message, Receive, Send

MEGABYTE = 1024 * 1024
ENVELOPE = 64 * 1024  # what a form adds to a file that is just within the limit


def spooled(app: App) -> App:
    async def with_whole_body(scope: Message, receive: Receive, send: Send) -> None:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        with SpooledTemporaryFile(MEGABYTE) as body:
            more = True
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                try:
                    body.write(message.get("body", b""))
                except OSError:
                    await _refuse(send, 503, "The server's disk is full, so that wasn't saved.")
                    return
                more = message.get("more_body", False)
                if body.tell() > limit + ENVELOPE:
                    text = f"That is too much to send at once. The limit is {limit // MEGABYTE} MB."
                    await _refuse(send, 413, text)
                    return
            size = body.tell()
            body.seek(0)

            async def replay() -> Message:
                chunk = body.read(MEGABYTE)
                return {"type": "http.request", "body": chunk, "more_body": body.tell() < size}

            framing = (b"content-length", b"transfer-encoding")
            headers = [header for header in scope["headers"] if header[0] not in framing]
            headers.append((b"content-length", b"%d" % size))
            await app(scope | {"headers": headers}, replay, send)

    return with_whole_body


async def _refuse(send: Send, status: int, text: str) -> None:
    headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})
