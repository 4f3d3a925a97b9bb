"""Wherever a session is named, it has the number that it has today."""

from django.urls import reverse

from campaigns.actions import journal, session_states
from campaigns.actions.undo import undo
from campaigns.models import Change

from ...helpers import text_of
from .helpers import page


def test_the_feed_gives_todays_numbers_and_none_to_a_deleted_session(table, hesper):
    doomed = table.play(hesper, outcome="failure", title="Doomed", notes="Rats")
    kept = table.play(hesper, title="Kept", notes="Rats")
    table.roll(kept, hesper, 3)
    session_states.reopen_session(table.referee, kept)
    undo(table.referee, Change.objects.latest("id"))
    journal.write_entry(
        table.referee, table.campaign, {"kind": "recap", "title": "Hull", "session": doomed}
    )
    session_states.cancel_session(table.referee, doomed)

    feed = page(table, "activity")
    for line in (
        "Ended a session: Doomed",
        "Deleted a session: Doomed",
        "Ended session 1: Kept",
        "Typed in Hesper's sanity check for session 1",
        "Undid: Reopened session 1",
    ):
        assert line in feed
    story = text_of(
        table.client.get(reverse("character_story", args=[hesper.uid]), {"changes": ""})
    )
    assert "session 2" not in feed + story
    found = page(table, "journal", q="rats", kind="sessions")
    assert found.index("Session 1") < found.index("A deleted session")
    assert "Recap · a deleted session" in page(table, "journal")
