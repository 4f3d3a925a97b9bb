import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.actions import roster
from rules.engine import fold
from rules.engine.attempts import Situation, attempts

from ..factories import CharacterFactory
from ..helpers import fresh
from .evening.test_players_screen import from_panel

# The most queries for each, in a session under way. BEGIN and COMMIT aren't among them.
BUDGETS = {
    "roster": 20,
    "sheet": 34,
    "Tonight": 45,
    "a roll": 20,
    "following it": 7,
    "a fight's step": 61,
}


@pytest.mark.parametrize(
    "route",
    ["roster", "sessions", "session_new", "players", "table", "tonight", "hall", "activity"],
)
@pytest.mark.sweep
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


@pytest.fixture
def evening(table):
    """Play twelve sessions and start another, and return Rook and the guest who plays him."""
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    for _ in range(12):
        table.play(rook, quill, outcome="failure")
    table.play(rook, quill, outcome="")
    (guest := Client()).post(reverse("personal_link", args=[rook.player.token]))
    return rook, guest


def queries_of(request, *arguments, **options):
    with CaptureQueriesContext(connection) as queries:
        assert request(*arguments, **options).status_code == 200
    return [query["sql"] for query in queries if "SAVEPOINT" not in query["sql"]]


def test_the_commonest_requests_keep_within_their_budgets(table, evening):
    (rook, guest), referee = evening, table.client
    tonight, roll = reverse("tonight", args=[table.campaign.uid]), f"{rook.get_absolute_url()}roll/"
    spent = {
        "roster": queries_of(referee.get, table.campaign.get_absolute_url()),
        "sheet": queries_of(guest.get, rook.get_absolute_url()),
        "Tonight": queries_of(referee.get, tonight),
    }
    following, sent = from_panel(referee.get(tonight)), {"attempt": "military", "fight": ""}
    headers = from_panel(guest.get(tonight), "play")
    spent["a roll"] = queries_of(guest.post, roll, sent | {"key": "a"}, headers=headers)
    spent["following it"] = queries_of(referee.get, tonight, headers=following)
    fight = table.fight(rook, foes=["mooniac"], hit_points=99)
    steps = fight.steps.count()
    sent = {"fight": fight.uid, "key": "b"}
    sent |= {
        "attempt": attempts(rook.kit, Situation())[0].key,
        "target": fight.combatants.last().uid,
    }
    headers = from_panel(guest.get(tonight), "play")
    spent["a fight's step"] = queries_of(guest.post, roll, sent, headers=headers)
    assert (table.campaign.rolls.count(), fight.steps.count() > steps) == (1, True)
    counts = {name: len(queries) for name, queries in spent.items()}
    assert {name: count for name, count in counts.items() if count > BUDGETS[name]} == {}, counts


def test_a_guests_roll_is_one_transaction(transactional_db, evening):
    rook, guest = evening
    headers = from_panel(guest.get(rook.get_absolute_url()), "play")
    sent = {"attempt": "military", "fight": ""}
    commits = [
        queries_of(
            guest.post, f"{rook.get_absolute_url()}roll/", sent | {"key": key}, headers=headers
        )
        for key in range(10)
    ]
    # Once in a while, the guests' allowance is topped up from the database.
    assert sorted(queries.count("COMMIT") for queries in commits)[:9] == [1] * 9


def test_a_check_reads_only_the_end_of_a_long_log(table, monkeypatch):
    rook, read = table.add("Mara", "Rook"), []
    for _ in range(11):
        table.play(rook, outcome="failure")
    last, whole_fold = table.play(rook), fold.fold

    def counting(players, log, **options):
        read.append(len(log := list(log)))
        return whole_fold(players, log, **options)

    monkeypatch.setattr(fold, "fold", counting)
    table.roll(last, rook, 20, 3)
    assert (read, fresh(rook).rest) == ([roster.SESSIONS_AFTER_BOOKMARK], 3)
