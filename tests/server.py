"""The real `starlite serve`, on loopback, with a data folder of its own."""

import atexit
import functools
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

MANAGE = Path(__file__).parent.parent / "manage.py"


# With this set, each server gets a database of its own on that PostgreSQL server.
POSTGRES = (
    os.environ.get("DATABASE_URL", "") if "postgres" in os.environ.get("DATABASE_URL", "") else ""
)


def on_postgres(statement, url=POSTGRES):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def new_database(options=""):
    """Return the setting for an empty database of the kind under test."""
    if not POSTGRES:
        return {}
    on_postgres(f"CREATE DATABASE {(name := f'site_{secrets.token_hex(6)}')} {options}")
    return {"DATABASE_URL": urlsplit(POSTGRES)._replace(path=f"/{name}").geturl()}


def environment(data, **extra):
    ours = ("STARLITE_", "DJANGO_", "DATABASE_URL", "EMAIL_")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # or every command compiles the site afresh
    return inherited | {"STARLITE_DATA": str(data), "STARLITE_GUEST_RATE": "1000000"} | extra


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(port, process, log):
    for _ in range(2400):
        assert process.poll() is None, log.read_text()
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionRefusedError:
            time.sleep(0.05)
    process.kill()
    raise TimeoutError(log.read_text())


def starlite(*arguments, data, **extra):
    return subprocess.run(
        [sys.executable, MANAGE, *map(str, arguments)],
        env=environment(data, **extra),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


@functools.cache
def new_site():
    """Return a server that has set its site up and stopped.

    Migrating and collecting static files take seconds, so other servers start from a copy.
    """
    folder = Path(tempfile.mkdtemp(prefix="starlite-new-site-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with Server(folder, from_nothing=True) as server:
        return server


class Server:
    def __init__(self, folder, *arguments, from_nothing=False, program=None, **extra):
        self.port, self.data = free_port(), folder / "data"
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "server.log"
        self.command = [
            *(program or (sys.executable, MANAGE)),
            "serve",
            "--port",
            str(self.port),
            *arguments,
        ]
        self.settings = extra if "DATABASE_URL" in extra else new_database() | extra
        self.environment = environment(self.data, **self.settings)
        self.may_copy_database = not from_nothing and "DATABASE_URL" not in extra
        if not from_nothing and not (self.data / "static").exists():
            shutil.copytree(new_site().data / "static", self.data / "static")

    def run(self, *arguments):
        """Run another command on this server's site."""
        self.may_copy_database = False
        return starlite(*arguments, data=self.data, **self.settings)

    def __enter__(self):
        if self.may_copy_database:
            self._copy_database(new_site())
            self.may_copy_database = False
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log
            )
        self.wait_until_listening()
        return self

    def _copy_database(self, source):
        if POSTGRES:
            on_postgres(f"DROP DATABASE {self.database_name}")
            on_postgres(f"CREATE DATABASE {self.database_name} TEMPLATE {source.database_name}")
        elif not (self.data / "starlite.sqlite3").exists():
            for file in source.data.glob("starlite.sqlite3*"):
                shutil.copy(file, self.data)

    @property
    def database_name(self):
        return self.settings["DATABASE_URL"].rpartition("/")[2]

    def wait_until_listening(self):
        wait_for(self.port, self.process, self.log)

    def restart(self):
        """Kill the server with no warning, as in a power cut, and start it again."""
        self.process.kill()
        self.process.wait()
        self.__enter__()

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()


class Browser(requests.Session):
    """A plain HTTP client for one server, with its cookies."""

    def __init__(self, server):
        super().__init__()
        self.server, self.trust_env = server, False

    def request(self, method, url, **options):
        address = url if url.startswith("http") else self.server.url + url
        return super().request(method, address, **{"timeout": 180} | options)

    def csrf_token(self):
        if not any("csrf" in name for name in self.cookies.get_dict()):
            self.get("/accounts/login/")
        return next(cookie.value for cookie in self.cookies if "csrf" in cookie.name)

    def post(self, url, *more, follow=True, **fields):
        data = dict(*more) | fields | {"csrfmiddlewaretoken": self.csrf_token()}
        return self.request("POST", url, data=data, allow_redirects=follow)

    def sign_up(self, name="referee"):
        self.post("/accounts/signup/", username=name, password1="open the pod bay")
        return self

    def upload(self, content, url="/import/"):
        """Upload a file, and return its preview."""
        self.get(url)
        token = {"csrfmiddlewaretoken": self.csrf_token()}
        return self.request("POST", url, data=token, files={"file": ("log.csv", content)})

    def use_api(self):
        """Make an API token, and send it with every later request."""
        page = self.post("/data/tokens/", name=secrets.token_hex(4))
        self.headers["Authorization"] = f"Bearer {re.search(r'slt_[a-z0-9]+', page.text)[0]}"
        return self

    def api(self, method, path, body=None, **headers):
        return self.request(method, f"/api/v1{path}", json=body, headers=headers)

    def twin(self, server=None):
        """Return a browser for the same person, on a connection of its own."""
        other = Browser(server or self.server)
        other.cookies, other.headers = self.cookies.copy(), self.headers.copy()
        return other


def revisions(response):
    """Return the numbers that a live stream announces."""
    return (int(line[6:]) for line in response.iter_lines(1) if line.startswith(b"data: "))


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this needs {what}")
