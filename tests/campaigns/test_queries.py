import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from ..factories import CharacterFactory


@pytest.mark.parametrize(
    "route",
    ["roster", "sessions", "session_new", "players", "table", "tonight", "hall", "activity"],
)
def test_a_page_makes_as_many_queries_for_60_characters_as_for_6(table, route):
    client, counts = table.client, []
    regular = table.add("Mara", "Rook")
    table.seat("Absent")
    for _ in range(4):  # enough for a player to be dormant, which takes a query to find out
        table.play(regular, outcome="failure")
    for players in (range(3), range(3, 30)):
        seats = [table.seat(f"Player {number}") for number in players]
        firsts, seconds = ([CharacterFactory(player=seat) for seat in seats] for _ in range(2))
        table.roll(table.play(*firsts), firsts[0], 20, 4)
        table.play(*seconds, outcome="continues")
        with CaptureQueriesContext(connection) as queries:
            assert (
                client.get(reverse(route, args=[table.campaign.uid]), follow=True).status_code
                == 200
            )
        counts.append(len(queries))
    assert counts[0] == counts[1]
