"""The real `starlite serve`, on loopback, with a data folder of its own."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

MANAGE = Path(__file__).parent.parent / "manage.py"


def environment(data, **extra):
    ours = ("STARLITE_", "DJANGO_", "DATABASE_URL")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    return inherited | {"STARLITE_DATA": str(data)} | extra


def starlite(*arguments, data, **extra):
    return subprocess.run(
        [sys.executable, MANAGE, *map(str, arguments)],
        env=environment(data, **extra),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


class Server:
    def __init__(self, folder, *arguments, **extra):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "server.log"
        self.command = [sys.executable, MANAGE, "serve", "--port", str(self.port), *arguments]
        self.environment = environment(folder / "data", **extra)

    def __enter__(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log
            )
        for _ in range(1200):
            assert self.process.poll() is None, self.log.read_text()
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return self
            except ConnectionRefusedError:
                time.sleep(0.1)
        self.process.kill()
        raise TimeoutError(self.log.read_text())

    def restart(self):
        """With no warning, as in a power cut."""
        self.process.kill()
        self.process.wait()
        self.__enter__()

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()


class Browser(requests.Session):
    """Plain HTTP to one server, with its cookies."""

    def __init__(self, server):
        super().__init__()
        self.base, self.trust_env = server.url, False

    def request(self, method, url, **options):
        address = url if url.startswith("http") else self.base + url
        return super().request(method, address, **{"timeout": 60} | options)

    def post(self, url, *more, follow=True, **fields):
        if "csrftoken" not in self.cookies:
            self.get("/accounts/login/")
        data = dict(*more) | fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]}
        return self.request("POST", url, data=data, allow_redirects=follow)

    def sign_up(self, name="referee"):
        self.post("/accounts/signup/", username=name, password1="open the pod bay")
        return self

    def upload(self, content, url="/import/"):
        """Gives the preview."""
        self.get(url)
        token = {"csrfmiddlewaretoken": self.cookies["csrftoken"]}
        return self.request("POST", url, data=token, files={"file": ("log.csv", content)})
