"""The server's own part: no client or kind of request holds up the others."""

import asyncio
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
import requests
import uvicorn

from starlite.server.pages import Pages
from starlite.server.protocol import Http

from ..server import free_port

MEGABYTE = 1024**2


@contextmanager
def serving(django):
    """Give the address of the real server, in front of a stand-in for Django."""
    port = free_port()
    config = uvicorn.Config(
        Pages(django, None), port=port, http=Http, lifespan="off", log_config=None
    )
    server = uvicorn.Server(config)
    (thread := threading.Thread(target=asyncio.run, args=[server.serve()])).start()
    try:
        while not server.started:
            time.sleep(0.01)
        yield port, server
    finally:
        server.should_exit = True
        thread.join()


def answer(start_response, pieces):
    start_response("200 OK", [("Content-Length", str(sum(map(len, pieces))))])
    yield from pieces


def get(port, path):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(f"http://127.0.0.1:{port}{path}", timeout=20)


def ask_and_read_nothing(port, request):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.connect(("127.0.0.1", port))
    client.sendall(f"{request} HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n".encode())
    return client


def test_stalled_downloads_hold_no_thread_and_are_dropped_in_the_end(monkeypatch):
    monkeypatch.setattr(Http, "seconds_to_read_on", 0.5)
    made = threading.Semaphore(0)

    def django(environ, start_response):
        yield from answer(start_response, [bytes(MEGABYTE)] * 8)
        made.release()

    with serving(django) as (port, server), ExitStack() as clients:
        for _ in range(12):
            clients.enter_context(ask_and_read_nothing(port, "GET /large"))
        assert all(made.acquire(timeout=20) for _ in range(12))
        assert len(get(port, "/large").content) == 8 * MEGABYTE
        deadline = time.monotonic() + 20
        while server.server_state.connections and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not server.server_state.connections


@pytest.mark.parametrize(
    "waiting", ["POST /characters/a/hp/", "GET /api/v1/campaigns", "GET /data/everything.zip"]
)
def test_pages_are_read_while_any_number_of_writers_or_files_wait(waiting):
    lock_is_free = threading.Event()

    def django(environ, start_response):
        if environ["PATH_INFO"] != "/healthz":
            lock_is_free.wait()
        return answer(start_response, [b"ok"])

    with serving(django) as (port, server), ExitStack() as clients:
        clients.callback(lock_is_free.set)
        for _ in range(20):
            clients.enter_context(ask_and_read_nothing(port, waiting))
        while len(server.server_state.tasks) < 20:
            time.sleep(0.01)
        with ThreadPoolExecutor(4) as pool:
            assert {reply.text for reply in pool.map(get, [port] * 4, ["/healthz"] * 4)} == {"ok"}
