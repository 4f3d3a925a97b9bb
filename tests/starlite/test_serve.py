import logging
import re
import socket
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie

import pytest
from django.urls import resolve

from starlite import environment, logs

from ..server import Server, starlite

CSRF = "a" * 32


def ask(server, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    with closing(connection):
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def post(server, path, body=None, **headers):
    headers |= {"Cookie": f"csrftoken={CSRF}", "X_CSRFToken": CSRF}
    return ask(
        server, "POST", path, body, Content_Type="application/x-www-form-urlencoded", **headers
    )


def test_pages_have_a_strict_csp_and_debug_is_off(server):
    page = ask(server, "GET", "/nope/")
    assert "There is nothing here" in page.text
    policy = page.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy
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
            assert SimpleCookie(made.getheader("Set-Cookie"))["sessionid"]["secure"]


def test_it_stops_with_a_stream_open_and_keeps_everything(tmp_path):
    with Server(tmp_path, "--workers", "2") as server:
        made = post(server, "/campaigns/sample/")
        roster, cookie = made.getheader("Location"), made.getheader("Set-Cookie").split(";")[0]
        page = ask(server, "GET", roster, Cookie=cookie).text
        path, revision = re.search(r'data-stream="(.+?)" data-revision="(\d+)"', page).groups()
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
