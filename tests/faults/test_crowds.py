import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ..server import POSTGRES, Server, revisions
from .game import UNLIMITED, Game

CLIENTS = 50


def crowd(game, servers):
    """Send many writes at once, from pairs of clients that send the same roll, as a retry would."""
    browser, hero = game.browser, game.cast[0]
    check = browser.api("POST", f"{game.path}/sessions", game.night("First")).json()["checks"][0][
        "id"
    ]
    start = threading.Barrier(CLIENTS)

    def client(number):
        own = browser.twin(servers[number % len(servers)])
        start.wait()
        replies = [
            own.api("POST", f"/checks/{check}/roll", {}),
            own.post(
                f"{game.path}/rolls/", expression="d20", label=number // 2, key="k", follow=False
            ),
            own.api("POST", f"/characters/{hero}/amounts", {"credits": number + 1}),
            own.api("POST", f"{game.path}/sessions", game.night(str(number))),
        ]
        return [reply.status_code for reply in replies], replies[0].text

    with ThreadPoolExecutor(CLIENTS) as pool:
        statuses, verdicts = zip(*pool.map(client, range(CLIENTS)), strict=True)
    assert statuses == ([200, 302, 200, 201],) * CLIENTS
    assert len(set(verdicts)) == 1
    file = game.check_whole()
    assert sum(row["credits"] for row in file["characters"]) == sum(range(CLIENTS + 1))
    assert (len(file["rolls"]), len(file["sessions"])) == (CLIENTS // 2, CLIENTS + 1)


def test_fifty_clients_write_to_one_campaign_at_once(tmp_path):
    with Server(tmp_path, "--workers", "2", **UNLIMITED) as server:
        crowd(Game(server), [server])


@pytest.mark.skipif(not POSTGRES, reason="only PostgreSQL is shared between servers")
def test_two_servers_that_start_together_act_as_one_site(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
    first = Server(
        tmp_path / "a",
        from_nothing=True,
        STARLITE_SECRET_KEY="shared" * 9,
        **UNLIMITED,
    )
    servers = [first, Server(tmp_path / "b", **first.settings)]
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(Server.__enter__, servers))
        game = Game(first)
        other = game.browser.twin(servers[1])
        assert "Under fire" in other.get(f"{game.path}/").text
        with other.get(f"/live/{game.id}", stream=True) as stream:
            heard = revisions(stream)
            before = next(heard)
            game.browser.api("POST", f"{game.path}/players", {"name": "Latecomer"})
            assert next(heard) > before
        assert "Latecomer" in other.get(f"{game.path}/").text
        crowd(game, servers)
    finally:
        for server in servers:
            server.__exit__()
