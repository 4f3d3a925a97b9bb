"""The worked examples, played through the app's own actions."""

import csv
from itertools import groupby

import pytest

from campaigns import access
from campaigns.actions import adjustments, characters, checks
from campaigns.actions.attendance import Part
from campaigns.presenters.roster import present_roster
from campaigns.queries.roster import roster

from ..helpers import CASES, text_of


def rows_of(name):
    with (CASES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def play(table, rows):
    cast, threads, last_rows = {}, {}, {}
    for _, group in groupby(rows, lambda row: row["Session"]):
        first, *_ = group = list(group)
        parts = []
        for row in group:
            seat, name = table.seat(row["Player"]), row["Character"]
            if name not in cast:
                cast[name] = characters.add_name_only(table.referee, seat, name)
            adjustments.adjust(table.referee, cast[name], {"level": int(row["Level"])}, "")
            parts.append(Part(seat, cast[name], row.get("Fate", "")))
            last_rows[name] = row
        session = table.play(
            *parts,
            outcome=first["Outcome"],
            same_evening=first.get("Same evening") == "yes",
            adventure=threads.pop(first.get("Adventure"), ""),
        )
        if session.outcome == "continues":
            threads[first.get("Adventure")] = session.adventure.uid
        for check in session.checks.all():
            face, rest = (last_rows[check.character.name][key] for key in ("Sanity roll", "Rest"))
            if face != "owed":
                checks.enter_check(table.referee, check, int(face), int(rest) if rest else None)


@pytest.mark.parametrize("case", ["log", "open-table"])
def test_the_log_leads_to_its_roster(table, case):
    play(table, rows_of(f"{case}.csv"))
    shown = present_roster(roster(table.campaign), access.member(table.referee, table.campaign))
    got = [
        [s.name, c.name, c.level, c.status, c.streak, c.rest, c.adventures, c.risk]
        for s in shown.stables
        for c in s.active + s.gone
    ]
    got = [["" if cell is None else str(cell) for cell in row] for row in got]
    assert sorted(got) == [list(row.values()) for row in rows_of(f"{case}.roster.csv")]


def test_the_roster_opens_with_the_answer(table):
    play(table, rows_of("log.csv"))
    text = text_of(table.client.get(table.campaign.get_absolute_url()))
    assert "Sitting out session 9: Nine-of-Glass and Ka'Reth" in text
    assert "Idris has nobody to play." in text
    assert "Sits out 1 more · back for 10" in text
    assert "Sits out 2 more · back for 11" in text
    assert "level 3 waiting Ready · streak 4 · 40% risk" in text


def test_the_roster_shows_owed_checks_and_unfinished_adventures(table):
    play(table, rows_of("open-table.csv"))
    text = text_of(table.client.get(table.campaign.get_absolute_url()))
    assert "Tamsin owes a sanity check." in text
    assert "Unfinished: the adventure of session 2" in text
    assert "Roll 1 check" in text
