import shutil
import threading

import pytest

from starlite.server import upkeep

from ..server import POSTGRES, Browser, Server

THREADS = 8  # each has a connection of its own


def adds_player(guest, roster, name):
    return guest.post(f"{roster}players/", name=name, follow=False).status_code


def test_without_its_data_folder_the_site_confirms_nothing_until_it_is_restored(tmp_path):
    with Server(tmp_path) as server:
        guest = Browser(server)
        roster = guest.post("/campaigns/sample/").url
        server.run("backup", tmp_path / "backup")
        shutil.rmtree(server.data)
        assert {adds_player(guest, roster, "Lost") for _ in range(THREADS)} == {503}
        health = guest.get("/healthz")
        assert health.status_code == 503
        assert "data folder or database is gone" in health.text
        assert f"{server.data} is gone" in server.log.read_text()
        assert not server.data.exists()

        assert server.run("restore", tmp_path / "backup").returncode == 0
        names = [f"Newcomer {number}" for number in range(THREADS)]
        assert {adds_player(guest, roster, name) for name in names} == {302}
        server.restart()
        page = guest.get(roster).text
        assert [name for name in names if name not in page] == []


@pytest.mark.skipif(bool(POSTGRES), reason="only SQLite keeps the site in a file of ours")
def test_a_database_that_is_moved_away_is_whole_when_it_is_put_back(tmp_path):
    with Server(tmp_path) as server:
        guest = Browser(server)
        roster = guest.post("/campaigns/sample/").url
        file = server.data / "starlite.sqlite3"
        file.rename(tmp_path / "aside")
        assert adds_player(guest, roster, "Lost") == 503
        assert not file.exists()
        (tmp_path / "aside").rename(file)
        assert guest.get("/healthz").text == "ok\n"
        assert "Korrin Tusk" in guest.get(roster).text


def test_upkeep_makes_no_new_folder_in_place_of_one_that_has_gone(settings, tmp_path, monkeypatch):
    settings.DATA = tmp_path / "gone"
    stop, waits = threading.Event(), iter([False, True])
    monkeypatch.setattr(stop, "wait", lambda _: next(waits))
    monkeypatch.setattr(upkeep, "UPKEEP", ["mkdir", settings.DATA])
    upkeep.keep_up(stop)
    assert not settings.DATA.exists()
