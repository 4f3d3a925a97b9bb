"""A real worker, killed while Discord has yet to answer."""

from ..discord.stand_in import HANG, TOKEN, Discord
from ..server import Server
from .game import UNLIMITED, Game
from .test_workers import until

NO_GATHERING = (
    "from datetime import timedelta; from django.db.models import F; "
    "from campaigns.models import Notice; Notice.objects.update(due=F('due') - timedelta(hours=1))"
)


def test_a_kill_in_mid_post_loses_no_message_and_a_hang_holds_up_no_tap(tmp_path):
    with (
        Discord() as discord,
        Server(tmp_path, STARLITE_WEBHOOK_HOSTS=discord.host, **UNLIMITED) as server,
    ):
        game = Game(server)
        game.browser.post(f"{game.path}/discord/", webhook=discord.address)
        for title in ("First", "Second", "Third"):
            game.browser.api("POST", f"{game.path}/sessions", game.night(title))
        discord.mishaps = [HANG]
        server.run("shell", "-c", NO_GATHERING)
        assert discord.is_hanging.wait(60)
        assert game.browser.api("POST", f"{game.path}/rolls", {"dice": "d20"}).status_code == 201
        assert (len(discord.requests), discord.texts) == (1, [])
        server.restart()
        until(lambda: len(discord.texts) == 3)
        titles = [text.splitlines()[0] for text in discord.texts]
        assert titles == ["**Session 1: First**", "**Session 2: Second**", "**Session 3: Third**"]
    assert TOKEN not in server.log.read_text()
