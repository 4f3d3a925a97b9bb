"""The real `starlite serve`, on loopback, with a data folder of its own."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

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
