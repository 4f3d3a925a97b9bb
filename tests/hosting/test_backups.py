"""Backups of the real server, on the database under test."""

import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from starlite.database.scratch import scratch_database
from starlite.server import upkeep

from ..server import POSTGRES, Browser, Server, on_postgres, starlite


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("backed-up"), STARLITE_BACKUPS="2") as server:
        guest = Browser(server)
        yield server, guest, guest.post("/campaigns/sample/").url.removeprefix(server.url)


def execute(server, statement):
    if POSTGRES:
        return on_postgres(statement, server.settings["DATABASE_URL"])
    with closing(sqlite3.connect(server.data / "starlite.sqlite3")) as database, database:
        return database.execute(statement).fetchall()


def test_a_site_is_backed_up_and_restored_while_it_runs(site, tmp_path):
    server, guest, roster = site
    before = guest.get(f"{roster}export/campaign").content
    assert server.run("backup", tmp_path / "site.sqlite3").returncode == 0
    assert [(f.name, f.stat().st_mode & 0o77) for f in tmp_path.iterdir()] == [("site.sqlite3", 0)]
    guest.post(f"{roster}players/", name="Latecomer")
    assert "Latecomer" in guest.get(roster).text
    done = server.run("restore", tmp_path / "site.sqlite3")
    assert "What was there is in" in done.stdout, done.stderr
    assert guest.get(f"{roster}export/campaign").content == before
    assert "Latecomer" not in guest.get(roster).text
    guest.post(f"{roster}players/", name="Newcomer")  # so new keys don't clash with restored ones
    assert "Newcomer" in guest.get(roster).text


def test_a_site_moves_to_sqlite_and_on_to_another_database_with_its_guests(site, tmp_path):
    server, guest, roster = site
    server.run("backup", tmp_path / "first")
    for command in (("restore", tmp_path / "first"), ("backup", tmp_path / "second")):
        assert starlite(*command, data=tmp_path / "sqlite").returncode == 0
    moved = Server(tmp_path)
    assert "secret key is now this site's" in moved.run("restore", tmp_path / "second").stdout
    with moved:
        url = f"{roster}export/campaign"
        assert guest.twin(moved).get(url).content == guest.get(url).content


def test_bad_files_are_refused_and_nothing_changes(site, tmp_path):
    server, guest, roster = site
    server.run("backup", good := tmp_path / "good")
    (cut := tmp_path / "cut").write_bytes(good.read_bytes()[:200_000])
    (notes := tmp_path / "notes").write_text("Mine")
    with closing(sqlite3.connect(other := tmp_path / "other")) as database:
        database.execute("CREATE TABLE recipes (name)")
    for command, cause in (
        (("backup", other), "isn't a backup"),
        (("restore", cut), "is damaged"),
        (("backup", notes), "isn't a backup"),
    ):
        done = server.run(*command)
        assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (
            1,
            True,
            False,
        )
    assert notes.read_text() == "Mine"
    assert server.run("backup", good).returncode == 0
    assert "Korrin Tusk" in guest.get(roster).text


def test_a_database_from_a_newer_version_is_refused_untouched(site):
    server = site[0]
    future = "('campaigns', '9999_future', '2030-01-01')"
    execute(server, f"INSERT INTO django_migrations (app, name, applied) VALUES {future}")
    execute(server, "DELETE FROM rules_monster WHERE slug = 'demon'")  # which migrating would seed
    try:
        done = server.run("serve", "--port", "0")
        assert (done.returncode, "from a newer version" in done.stderr) == (1, True)
        assert execute(server, "SELECT count(*) FROM rules_monster") == [(17,)]
    finally:
        execute(server, "DELETE FROM django_migrations WHERE name = '9999_future'")


def test_daily_backups_rotate(site):
    server, folder = site[0], site[0].data / "backups"
    folder.mkdir(exist_ok=True)
    for name in (
        "daily-2001-01-01.sqlite3",
        "daily-2999-01-01.sqlite3",
        "daily-2999-01-02.sqlite3",
        "mine.sqlite3",
    ):
        (folder / name).touch()
    assert server.run("upkeep").returncode == 0
    new, from_a_wrong_clock = sorted(folder.glob("daily-*"))
    assert (new.stat().st_size > 0, from_a_wrong_clock.name) == (True, "daily-2999-01-02.sqlite3")
    assert (folder / "mine.sqlite3").exists()


def test_the_server_runs_upkeep_once_a_day_and_again_after_a_failure(
    settings, tmp_path, monkeypatch
):
    settings.DATA, codes, stop, waits = (
        tmp_path,
        [1, 0],
        threading.Event(),
        iter([False] * 5 + [True]),
    )
    monkeypatch.setattr(stop, "wait", lambda _: next(waits))
    monkeypatch.setattr(
        subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], codes.pop(0))
    )
    upkeep.keep_up(stop)
    assert codes == []


def test_upkeep_runs_the_installed_code_and_not_the_current_folders(site, tmp_path):
    (tmp_path / "starlite").mkdir()
    (tmp_path / "starlite" / "__init__.py").write_text("raise SystemExit('A newer checkout')")
    done = subprocess.run(
        upkeep.UPKEEP, cwd=tmp_path, env=site[0].environment, capture_output=True, text=True
    )
    assert "Backed up to" in done.stdout, done.stderr


KILLED_WHILE_UNPACKED = """
import os, signal
from starlite.cli import main
from starlite.database import backups

backups.refuse_if_newer = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def test_what_a_killed_restore_leaves_is_cleared_but_not_what_is_in_use(site, tmp_path):
    server = site[0]
    server.run("backup", tmp_path / "good")
    with scratch_database(server.data) as in_use:
        command = [sys.executable, "-c", KILLED_WHILE_UNPACKED, "restore", tmp_path / "good"]
        subprocess.run(command, env=server.environment)
        assert len(list(server.data.glob(".unfinished-*"))) == 2
        server.restart()
        assert list(server.data.glob(".unfinished-*")) == [in_use.parent]


@pytest.mark.skipif(bool(POSTGRES), reason="only SQLite's file is ours to replace")
def test_a_damaged_database_is_set_aside_by_a_restore(site, tmp_path):
    site[0].run("backup", tmp_path / "good")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "starlite.sqlite3").write_bytes(b"junk" * 5000)
    assert "restore a backup" in starlite("serve", "--port", "0", data=tmp_path / "data").stderr
    done = starlite("restore", tmp_path / "good", data=tmp_path / "data")
    assert "damaged-" in done.stdout, done.stderr


@pytest.mark.skipif(not POSTGRES, reason="a SQLite file is ours alone")
def test_a_restore_leaves_another_programs_database_alone(site, tmp_path):
    site[0].run("backup", tmp_path / "good")
    other = Server(tmp_path)
    execute(other, "CREATE TABLE auth_group (name text); INSERT INTO auth_group VALUES ('theirs')")
    assert "another program's" in other.run("restore", tmp_path / "good").stderr
    assert execute(other, "SELECT name FROM auth_group") == [("theirs",)]
