import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from ..server import Server
from .game import UNLIMITED, Game


def test_every_acknowledged_write_outlives_twenty_kills(tmp_path):
    with Server(tmp_path, **UNLIMITED) as server:
        game, dice, count = Game(server), random.Random(1), itertools.count()
        acknowledged, flowing = {"sessions": set(), "rolls": set()}, threading.Event()

        def write(kind):
            browser = game.browser.twin()
            while True:
                name = f"No. {next(count)}"
                body = game.night(name) if kind == "sessions" else {"dice": "d6", "label": name}
                try:
                    reply = browser.api("POST", f"{game.path}/{kind}", body)
                except requests.RequestException:
                    return
                assert reply.status_code == 201
                acknowledged[kind].add(name)
                if kind == "sessions":
                    flowing.set()

        for _ in range(20):
            flowing.clear()
            with ThreadPoolExecutor() as pool:
                writers = [pool.submit(write, kind) for kind in ("sessions", "sessions", "rolls")]
                assert flowing.wait(60)
                time.sleep(dice.random() / 5)
                server.process.kill()
                for writer in writers:
                    writer.result()
            server.restart()
            file = game.check_whole()
            assert acknowledged["sessions"] <= {row["title"] for row in file["sessions"]}
            assert acknowledged["rolls"] <= {row["lines"][0]["headline"] for row in file["rolls"]}
        assert min(map(len, acknowledged.values())) >= 5
        assert server.run("backup", tmp_path / "checked").returncode == 0
