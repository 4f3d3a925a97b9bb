"""In a long campaign, forms list what is near, and the rest can still be reached."""

import pytest
from django.urls import reverse

from campaigns.forms import journal, sessions

from ..helpers import import_file, text_of


@pytest.fixture
def log(table, monkeypatch):
    """Return twelve sessions by number, of which a form lists four."""
    monkeypatch.setattr(journal, "SESSIONS_LISTED", 4)
    monkeypatch.setattr(sessions, "SESSIONS_WITHIN_REACH", 4)
    rows = (f"{number},Hull {number},lost,Mara,Rook" for number in range(1, 13))
    content = "\n".join(["Session,Title,Outcome,Player,Character", *rows])
    import_file(table.client, content, reverse("campaign_import", args=[table.campaign.uid]))
    return {session.number: session for session in table.campaign.sessions.all()}


def labels(page, field):
    return [label for _, label in page.context["form"].fields[field].widget.choices][1:]


def test_an_entry_can_be_about_a_session_that_is_not_listed(table, log):
    client, url = table.client, reverse("entry_new", args=[table.campaign.uid])
    assert labels(client.get(url), "session") == [f"Session {n}: Hull {n}" for n in (12, 11, 10, 9)]
    assert labels(client.get(url, {"session": log[2].uid}), "session")[0] == "Session 2: Hull 2"
    entry = {"kind": "recap", "title": "Long ago"}
    client.post(url, entry | {"session": log[2].uid})
    client.post(url, entry | {"session": log[12].uid, "earlier_session": 3})
    assert [each.session for each in table.campaign.entries.order_by("id")] == [log[2], log[3]]
    assert "There is no session 13." in text_of(client.post(url, entry | {"earlier_session": 13}))


def test_a_past_session_is_offered_the_adventures_around_it(table, log):
    forgotten = table.client.get(reverse("session_forgotten", args=[table.campaign.uid]))
    assert labels(forgotten, "adventure") == ["Hull 12", "Hull 11", "Hull 10", "Hull 9"]
    assert "too old to be listed" in text_of(forgotten)
    correction = table.client.get(reverse("session_correct", args=[log[3].uid]))
    assert labels(correction, "adventure") == ["Hull 5", "Hull 4", "Hull 2"]
