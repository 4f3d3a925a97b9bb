"""A character's story, told as a life."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.actions import adjustments, journal, levels, members, profile, session_states
from campaigns.actions.attendance import Part
from campaigns.models import Session
from campaigns.presenters.life import whole_life

from ..factories import MAGE
from ..helpers import AWKWARD_NAME, fresh, scripted, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def told(character):
    return [(chapter.title, chapter.text) for chapter in whole_life(fresh(character))[1:]]


def test_a_life_from_its_first_adventure_to_its_end(table, rook):
    quill = table.add("Theo", "Quill")
    table.roll(table.play(rook, quill, title="Hull"), rook, 17)
    decks = table.play(rook, title="Decks")
    quirk = table.roll(decks, rook, 17, 1).quirk
    levels.take_level(table.referee, rook, 2)
    table.play(quill, title="Elsewhere", outcome="failure")
    table.play(rook, quill, outcome="failure")
    table.play(Part(rook.player, rook, fate="dead"), quill, title="Core")
    assert told(rook) == [
        (
            "Hull",
            "Rook set out with Quill. They did what they had come to do. "
            "Their nerve held, but only just.",
        ),
        ("Decks", "Rook went into the dark alone. They came home with the job done."),
        (
            "Saw too much",
            "After 2 adventures in a row, it was all too much, and Rook needed 1 session of rest. "
            f"It left a quirk: {quirk}.",
        ),
        (
            "Level 2",
            "Tougher for all that had happened, Rook reached level 2. "
            "It brought 2 attacks a round.",
        ),
        (
            "Session 4",
            "Back from resting, Rook set out again with Quill. "
            "It went badly, and they had to turn back.",
        ),
        ("Core", "Rook geared up and went in with Quill. The others won the day, but Rook fell."),
        ("The end", "Rook died at level 2, after 2 successful adventures."),
    ]
    assert "Rook did not come back." in dict(told(quill))["Core"]


def test_an_adventure_that_ends_while_a_character_is_away_is_still_theirs(table, rook):
    quill = table.add("Theo", "Quill")
    first = table.play(rook, quill, outcome="continues", title="Way in")
    last = table.play(quill, adventure=first.adventure.uid, title="Way out")
    assert dict(told(quill))["Way out"].startswith("Quill pressed on alone.")
    assert "while Rook was away" in dict(told(rook))["Way out"]
    assert "a sanity check is still owed" in dict(told(rook))["Way out"]
    table.roll(last, rook, 20, 3)
    assert told(rook)[-1] == ("Resting now", "Rook sits out 3 more sessions.")


def test_a_session_under_way_is_told_as_it_stands(table, rook):
    friends = [table.add(f"Player {name}", name) for name in "ABCDE"]
    table.play(rook, *friends, outcome="")
    assert told(rook) == [("Session 1", "Rook is out there now, with A, B, C and 2 others.")]
    adjustments.set_fate(table.referee, rook, "dead")
    assert told(rook) == [("Session 1", "Rook set out with A, B, C and 2 others. There Rook fell.")]


def test_what_happens_between_sessions_takes_its_place_among_them(table, rook):
    table.roll(table.play(rook, title="Hull"), rook, 20, 4)
    journal.roll_downtime(table.referee, rook, dice=scripted(7))
    adjustments.adjust(table.referee, rook, {"rest": 0}, "a good doctor")
    members.move_character(table.referee, rook, table.seat("Theo"))
    table.play(fresh(rook), outcome="failure", title="Decks")
    adjustments.set_fate(table.referee, rook, "retired")
    profile.edit_profile(table.referee, rook, {"epitaph": "Keeps bees."})
    assert [title for title, _ in told(rook)] == [
        *("Hull", "Saw too much", "While resting", "Back early", "In new hands"),
        *("Decks", "The end of the road"),
    ]
    story = text_of(table.client.get(reverse("character_story", args=[rook.uid])))
    for words in ("Adopts a sand rat pup.", "cut short (a good doctor)", "Keeps bees."):
        assert words in story


def test_the_sheet_follows_corrections_and_keeps_secrets(table, rook):
    def sheet():
        return text_of(table.client.get(rook.get_absolute_url()))

    assert "The first adventure is still ahead." in sheet()
    session = table.play(rook, table.add("Theo", AWKWARD_NAME), title="Hull")
    table.roll(session, rook, 20, 2)
    entry = journal.roll_downtime(table.referee, rook, dice=scripted(7))
    assert f"set out with {AWKWARD_NAME}." in sheet()
    assert "sand rat" in sheet()
    journal.edit_entry(table.referee, entry, {"secret": True})
    assert "sand rat" not in sheet()
    session_states.cancel_session(table.referee, session)
    assert "Hull" not in sheet()


def test_a_shared_sheet_tells_nothing_of_the_campaign(table, rook):
    table.play(rook, table.add("Theo", "Quill"), table.add("Mara", "Wren"), title="Hull")
    profile.set_link(table.referee, rook, on=True)
    page = text_of(Client().get(reverse("shared_sheet", args=[fresh(rook).share_token])))
    assert [word for word in ("Hull", "Quill", "Wren", "Mara") if word in page] == []


def test_a_long_life_costs_no_more_queries_and_the_sheet_tells_only_its_end(table, rook):
    client, counts = table.client, []
    story_url = reverse("character_story", args=[rook.uid])
    for numbers in (range(1, 3), range(3, 13)):
        for number in numbers:
            friend = table.add(f"Player {number}", f"Friend {number}")
            table.play(rook, friend, title=f"Night {number}.", outcome="failure")
        with CaptureQueriesContext(connection) as queries:
            sheet, story = (text_of(client.get(u)) for u in (rook.get_absolute_url(), story_url))
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert [n for n in range(1, 13) if f"Night {n}." in sheet] == [9, 10, 11, 12]
    assert all(f"Night {number}." in story for number in range(1, 13))


def test_a_roll_does_not_read_the_life_again(table, rook):
    client = table.client
    table.play(rook, title="Hull", outcome="failure")
    client.get(rook.get_absolute_url())
    with CaptureQueriesContext(connection) as queries:
        page = client.post(
            reverse("character_roll", args=[rook.uid]),
            {"attempt": "military"},
            headers={"HX-Request": "true"},
        )
    assert "nothing to show for it" in text_of(page)
    assert [q["sql"] for q in queries if "campaigns_adjustment" in q["sql"]] == []


def test_lives_open_differently_and_a_run_of_successes_is_not_told_alike(table, rook):
    others = [table.add(name, name) for name in ("Quill", "Wren", "Odile")]
    others.append(table.add("Zoë", "Ilsa", MAGE))
    openings = {whole_life(one)[0].text.split(", ", 2)[2] for one in (rook, *others)}
    assert len(openings) >= 4
    for _ in range(8):
        table.roll(table.play(fresh(rook)), rook, 1)
    outcomes = [text.split(". ")[1] for title, text in told(rook) if title.startswith("Session")]
    assert len(set(outcomes)) == 8


def test_a_level_names_the_power_that_it_brought(table):
    ilsa = table.add("Zoë", "Ilsa", replace(MAGE, level=1, powers=("screen",)))
    for _ in range(2):
        table.roll(table.play(ilsa), ilsa, 1)
    levels.take_level(table.referee, ilsa, 2, ("screen", "allure"))
    assert dict(told(ilsa))["Level 2"].endswith("reached level 2. It brought Allure.")


def test_members_read_the_opening_of_a_sessions_notes(table, rook):
    table.play(rook, outcome="failure")
    notes = "The <b>hatch</b> knocked back. " + "And then more. " * 50 + "THE END"
    Session.objects.update(notes=notes, plan_notes="AMBUSH")
    for url in (rook.get_absolute_url(), reverse("character_story", args=[rook.uid])):
        page = table.client.get(url).text
        assert "The &lt;b&gt;hatch&lt;/b&gt; knocked back." in page
        assert "THE END" not in page
        assert "AMBUSH" not in page
    profile.set_link(table.referee, rook, on=True)
    shared = Client().get(reverse("shared_sheet", args=[fresh(rook).share_token]))
    assert "knocked" not in shared.text
