import asyncio
import configparser
import errno
import logging
import re
import socket
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path

import pytest
from django.urls import resolve

from starlite import environment, logs
from starlite.management.commands import serve
from starlite.server import live

from ..server import Server, free_port, starlite

ROOT = Path(__file__).parents[2]


def ask(server, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    with closing(connection):
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def post(server, path, body=None, **headers):
    [(name, cookie)] = SimpleCookie(ask(server, "GET", "/").getheader("Set-Cookie")).items()
    headers |= {"Cookie": f"{name}={cookie.value}", "X_CSRFToken": cookie.value}
    return ask(
        server, "POST", path, body, Content_Type="application/x-www-form-urlencoded", **headers
    )


def test_pages_have_a_strict_csp_and_debug_is_off(server):
    page = ask(server, "GET", "/nope/")
    assert "There is nothing here" in page.text
    policy = page.getheader("Content-Security-Policy")
    assert {"default-src 'self'", "object-src 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_a_chunked_post_arrives_whole(server):
    assert "theme=light" in post(server, "/theme/", iter([b"theme=", b"light"])).getheader(
        "Set-Cookie"
    )


def test_the_wrong_address_names_the_setting(server):
    assert "STARLITE_URL" in ask(server, "GET", "/", Host="games.example:8443").text
    assert "STARLITE_URL" in post(server, "/theme/", Origin="https://games.example:8443").text


def test_behind_an_https_proxy_only_the_url_is_needed(tmp_path):
    with Server(tmp_path, STARLITE_URL="https://games.example:8443/") as server:
        for host in ("games.example", f"127.0.0.1:{server.port}"):
            made = post(server, "/build/random/", Host=host, Origin="https://games.example:8443")
            assert made.status == 302
            cookies = SimpleCookie(made.getheader("Set-Cookie"))
            assert [cookie["secure"] for cookie in cookies.values()] == [True]


def test_it_stops_with_a_stream_open_and_keeps_everything(tmp_path):
    with Server(tmp_path, "--workers", "2") as server:
        made = post(server, "/campaigns/sample/")
        roster, cookie = made.getheader("Location"), made.getheader("Set-Cookie").split(";")[0]
        page = ask(server, "GET", roster, Cookie=cookie).text
        path, revision = re.search(r'data-stream="(.+?)"\s+data-revision="(\d+)"', page).groups()
        assert f"data: {revision}\n" in ask(server, "GET", f"{path}?poll").text
        listener = HTTPConnection("127.0.0.1", server.port, timeout=30)
        listener.request("GET", path)
        stream = listener.getresponse()
        assert stream.readline() + stream.readline() == f"retry: 1000\ndata: {revision}\n".encode()
    with closing(listener):
        assert stream.read() == b"\n"  # ended properly, not cut off
    with server:
        assert "Korrin Tusk" in ask(server, "GET", roster, Cookie=cookie).text


def test_start_up_faults_name_the_fix(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = starlite("serve", "--port", taken.getsockname()[1], data=tmp_path)
    assert (done.returncode, "another --port" in done.stderr) == (1, True)
    (tmp_path / "file").touch()
    done = starlite("serve", data=tmp_path / "file" / "data")
    assert (done.returncode, "Set STARLITE_DATA" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("STARLITE_URL", "games.example"),
        ("STARLITE_URL", "https://games.example/starlite"),
        ("STARLITE_SIGNUP", "closed"),
        ("STARLITE_BACKUPS", "many"),
        ("DATABASE_URL", "mysql://localhost/site"),
        ("EMAIL_URL", "smtp.example"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    [fault] = environment.faults()
    assert fault.startswith(f"{name} must be")


@pytest.mark.parametrize(
    "password", ["hunter/two", "1234/two", "/two==", "hun@ter/two", "1234?two"]
)
@pytest.mark.parametrize(
    ("name", "url"),
    [("DATABASE_URL", "postgres://me:{}@db.example/site"), ("EMAIL_URL", "smtp://me:{}@mail:25")],
)
def test_a_password_that_needs_escaping_is_explained_and_not_shown(
    monkeypatch, name, url, password
):
    monkeypatch.setenv(name, url.format(password))
    [fault] = environment.faults()
    assert fault.startswith(f"{name} must be")
    assert "write / as %2F" in fault
    assert not re.search("hun|1234|two", fault)


@pytest.mark.parametrize(
    "url",
    [
        "postgres://me:hunter%2Ftwo@db.example/site",
        "postgres://me:hun@ter#two@db.example:5432/site",
        "postgres://db.example/site?user=me@example",
        "postgres://me@one.example:5432,two.example:5433/site",
        "postgres:////var/run/postgresql/site",
    ],
)
def test_a_database_address_that_can_be_read_is_no_fault(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    assert list(environment.faults()) == []


def test_spaces_in_settings_are_passed_over(tmp_path):
    spaced = {
        "STARLITE_HOSTS": " one.example, two.example three.example, ",
        "STARLITE_TRUSTED_PROXIES": "10.0.0.1 , 10.0.0.2",
        "EMAIL_URL": " smtp://mail.example:25 ",
    }
    shown = starlite("diffsettings", data=tmp_path, **spaced).stdout
    assert "'[::1]', 'one.example', 'two.example', 'three.example']" in shown
    assert "TRUSTED_PROXIES = ['10.0.0.1', '10.0.0.2']" in shown
    assert "EMAIL_HOST = 'mail.example'" in shown


def test_checking_the_port_lets_nobody_connect(monkeypatch):
    port, results = free_port(), []

    class Watched(socket.socket):
        def close(self):
            with plain_socket() as visitor:
                results.append(visitor.connect_ex(("127.0.0.1", port)))
            super().close()

    plain_socket = socket.socket
    monkeypatch.setattr(socket, "socket", Watched)
    serve._check_port("127.0.0.1", port)
    assert results == [errno.ECONNREFUSED]


def test_a_quiet_stream_repeats_its_revision(monkeypatch):
    monkeypatch.setattr(live, "KEEP_ALIVE_SECONDS", 0.01)
    streams, bodies = live.Streams(pages=None, reader=None), []
    streams.announced["quiet"] = live.Progress(7, {})

    async def listen():
        from_browser = asyncio.Queue()

        async def send(message):
            bodies.append(message.get("body"))
            if len(bodies) == 4:
                from_browser.put_nowait({"type": "http.disconnect"})

        scope = {"type": "http", "path": "/live/quiet", "query_string": b""}
        await streams(scope, from_browser.get, send)

    asyncio.run(listen())
    assert bodies[1:4] == [b"retry: 1000\ndata: 7\n\n"] * 3


def test_the_unit_starts_after_postgresql_and_pauses_between_tries():
    unit = configparser.ConfigParser(strict=False)
    unit.read(ROOT / "deploy/starlite.service")
    assert "postgresql.service" in unit["Unit"]["After"].split()
    # systemd gives up after five starts in ten seconds.
    assert 5 * unit["Service"].getint("RestartSec") > 10


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    arguments = ("check", "--deploy", "--fail-level", "WARNING")
    done = starlite(*arguments, data=tmp_path, STARLITE_URL="https://games.example")
    assert done.returncode == 0, done.stderr


def test_the_log_names_routes_and_holds_no_address(server):
    for path in ("/seat/xyzzy/?q=xyzzy", "/xyzzy/", "/healthz"):
        ask(server, "GET", path)
    log = server.log.read_text()
    assert re.search(r"\d\d:\d\d:\d\d GET /seat/<slug:token>/ 404 \d+ ms", log)
    assert "xyzzy" not in log


def test_an_error_is_logged_without_its_address(rf):
    request = rf.get("/seat/xyzzy/")
    request.resolver_match = resolve(request.path)
    record = logging.makeLogRecord(
        {"msg": "Error: %s", "args": (request.path,), "request": request}
    )
    logs.without_addresses(record)
    assert record.getMessage() == "Error at GET /seat/<slug:token>/"
