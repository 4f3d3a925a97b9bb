import itertools
import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from ..server import Server
from .game import UNLIMITED, Game

WRITERS = 4


def test_each_write_during_a_restore_is_in_the_site_or_in_the_copy_made_before(tmp_path):
    with Server(tmp_path, "--workers", "2", **UNLIMITED) as server:
        game, count, stop = Game(server), itertools.count(), threading.Event()
        server.run("backup", tmp_path / "backup")

        def write():
            browser, confirmed = game.browser.twin(), set()
            while not stop.is_set():
                name = f"No. {next(count)}"
                reply = browser.api("POST", f"{game.path}/rolls", {"dice": "d6", "label": name})
                assert reply.status_code == 201, reply.text
                confirmed.add(name)
            return confirmed

        with ThreadPoolExecutor() as pool:
            writers = [pool.submit(write) for _ in range(WRITERS)]
            try:
                done = server.run("restore", tmp_path / "backup")
            finally:
                stop.set()
        assert done.returncode == 0, done.stderr
        confirmed = set().union(*(writer.result() for writer in writers))

        [copy] = server.data.glob("backups/before-restore-*")
        with closing(sqlite3.connect(copy)) as kept:
            rows = kept.execute("SELECT lines FROM campaigns_roll")
            before = {json.loads(lines)[0]["headline"] for (lines,) in rows}
        after = {roll["lines"][0]["headline"] for roll in game.file()["rolls"]}
        assert before
        assert after
        assert before | after == confirmed
        assert not before & after
