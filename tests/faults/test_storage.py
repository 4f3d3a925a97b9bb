import contextlib
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from ..server import POSTGRES, Server, needs, new_database, on_postgres, revisions
from .game import UNLIMITED, Game


@pytest.fixture
def small_disk():
    folder = Path(tempfile.mkdtemp())  # where PostgreSQL's own user can reach it
    command = ["mount", "-t", "tmpfs", "-o", "size=48m,mode=700", "tmpfs", folder]
    needs(subprocess.run(command, capture_output=True).returncode == 0, "the right to mount a disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(file):
    with contextlib.suppress(OSError), file.open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def test_a_full_disk_gives_a_clear_page_and_no_damage(small_disk, tmp_path):
    if POSTGRES:
        shutil.chown(small_disk, "postgres")
        on_postgres(f"CREATE TABLESPACE small LOCATION '{small_disk}'")
        settings = new_database("TABLESPACE small")
    else:
        settings = {"DATABASE_URL": f"sqlite:///{small_disk}/site.sqlite3"}
    with Server(tmp_path, **settings, **UNLIMITED) as server:
        game, noise, saved = Game(server), random.Random(1), 0
        browser = game.browser

        def write():
            entry = {"kind": "place", "title": "Hull", "body": noise.randbytes(20_000).hex()}
            return browser.post(f"{game.path}/journal/new/", entry, follow=False)

        browser.api("POST", f"{game.path}/sessions", game.night("Before"))
        fill(small_disk / "filler")
        while (page := write()).status_code == 302:
            saved += 1
            assert saved < 200
        assert (page.status_code, "disk is full" in page.text) == (503, True)
        assert "Under fire" in browser.get(f"{game.path}/").text
        (small_disk / "filler").unlink()
        assert write().status_code == 302
        assert len(game.check_whole()["entries"]) == saved + 1
        assert server.run("backup", tmp_path / "checked").returncode == 0
    assert "Storage has failed" in server.log.read_text()
    if POSTGRES:
        on_postgres(f"DROP DATABASE {settings['DATABASE_URL'].rpartition('/')[2]} WITH (FORCE)")
        on_postgres("DROP TABLESPACE small")


@pytest.mark.skipif(not POSTGRES, reason="SQLite has no connection to lose")
def test_the_site_recovers_by_itself_from_a_lost_database(tmp_path):
    with Server(tmp_path, **UNLIMITED) as server:
        game, name = Game(server), server.database_name
        browser = game.browser
        with browser.twin().get(f"/live/{game.id}", stream=True) as stream:
            heard = revisions(stream)
            before = next(heard)
            on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            on_postgres(
                f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                f"WHERE datname = '{name}'"
            )
            page = browser.get(f"{game.path}/")
            assert (page.status_code, "database isn&#x27;t answering" in page.text) == (503, True)
            assert browser.get("/healthz").status_code == 503
            lost = browser.api("POST", f"{game.path}/sessions", game.night("Lost"))
            assert lost.json()["error"]["code"] == "service_unavailable"
            on_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            assert (
                browser.api("POST", f"{game.path}/sessions", game.night("Kept")).status_code == 201
            )
            assert next(heard) > before
        assert [row["title"] for row in game.check_whole()["sessions"]] == ["Kept"]
