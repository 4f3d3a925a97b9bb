"""What is for referees only reaches no player, by any road."""

import base64
import json
import secrets

import pytest
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from campaigns.access import member
from campaigns.actions import accounts, campaigns, journal, showing, undo
from campaigns.models import Entry
from campaigns.queries import journal as queries
from campaigns.queries.entry_marks import picture_mark
from campaigns.queries.secret_passages import public_text, secret_text, with_passages_of

from ...helpers import client_for, form_data, fresh, text_of

WORD = "xyzzy"
PASSAGE = f":::secret\n{WORD}\n:::"


def api_client(person):
    token = accounts.make_token(person, secrets.token_hex(), read_only=True)
    return Client(headers={"Authorization": f"Bearer {token}"})


def edit_url(entry):
    return reverse("entry_edit", args=[entry.uid])


def test_no_secret_reaches_a_player(desk):
    table, campaign = desk.table, desk.campaign
    session = table.play(desk.rook)
    campaigns.set_link(desk.referee, campaign, "roster", on=True)
    token = fresh(campaign).roster_token
    port = desk.write("The port")
    in_passage, in_entry, public = (desk.upload(color) for color in ("red", "blue", "green"))
    mentions = "[[Rook]] [[Session 1]] [[The port]]"
    plot = desk.write("Plot", f"{WORD} {mentions} {picture_mark(in_entry.tag)}", secret=True)
    site, grue = desk.site("Wreck", seen=False), table.own_monster("Grue")
    recap = desk.write("Hull", "We ran.", by=desk.mara, kind="recap", session_id=session.pk)
    body = f"We ran from [[Plot]], [[Wreck]] and [[Grue]]. {picture_mark(public.tag)}"
    passage = f":::secret\n{WORD} 3d7 {mentions} {picture_mark(in_passage.tag)}\n:::"
    desk.edit(recap, body=f"{body}\n\n{passage}")
    rest = desk.write("Rook", f"Naps.\n{PASSAGE}", kind="downtime", character=desk.rook)
    desk.edit(plot, title=f"{WORD} plot")
    type(site).objects.update(name=f"{WORD} wreck")
    type(grue).objects.update(name=f"{WORD} grue")
    showing.show_entry(desk.referee, recap)
    desk.referees.post(reverse("entry_tap", args=[recap.uid]), {"secret_dice": "3d7"})

    linked = [port.get_absolute_url(), desk.rook.get_absolute_url(), session.get_absolute_url()]
    pages = [
        *linked,
        *(entry.get_absolute_url() for entry in (recap, rest)),
        edit_url(recap),
        reverse("character_story", args=[desk.rook.uid]),
        *map(desk.url, ("journal", "journal_pictures", "tonight", "tonight_earlier", "roster")),
        f"{desk.url('activity')}?all",
        desk.url("campaign_export"),
        *(f"{desk.url('campaign_search')}?q={words}" for words in ("ran", "naps", "plot")),
        *(f"{desk.url('entry_suggestions')}?q={words}&entry={recap.uid}" for words in ("", "xyz")),
    ]
    calls = [f"/api/v1/campaigns/{campaign.uid}/journal"]
    calls += [f"/api/v1/entries/{entry.uid}" for entry in (recap, port)]
    hidden_words = [WORD, "3d7", ":::", plot.uid, site.uid, grue.uid]
    for hidden in (in_passage, in_entry):
        hidden_words += [hidden.uid, hidden.tag, base64.b64encode(hidden.jpeg).decode()]

    def all_read_by(person):
        browser, script = client_for(person), api_client(person)
        answers = [*map(browser.get, pages), *map(script.get, calls)]
        assert {answer.status_code for answer in answers} == {200}
        return "\n".join(answer.text for answer in answers)

    referees = all_read_by(desk.referee)
    assert [word for word in hidden_words if word not in referees] == []
    shared = Client().get(reverse("shared_recaps", args=[token]))
    assert "We ran from Plot, Wreck and Grue." in text_of(shared)
    players = all_read_by(desk.mara) + shared.text
    assert [word for word in hidden_words if word in players] == []

    for page in linked:
        assert "Mentioned in the journal" in desk.referees.get(page).text
        assert "Mentioned in the journal" not in desk.maras.get(page).text
    assert api_client(desk.mara).get(calls[-1]).json()["backlinks"] == []
    exported = json.loads(desk.maras.get(desk.url("campaign_export")).content)
    assert {link["name"] for link in exported["links"]} == {"plot", "wreck", "grue"}
    assert desk.maras.get(desk.url("campaign_search"), {"q": WORD}).context["total"] == 0
    assert list(queries.search(member(desk.mara, campaign), [WORD])) == []
    for picture, status in ((in_passage, 404), (in_entry, 404), (public, 200)):
        answers = (
            desk.maras.get(picture.get_absolute_url()),
            api_client(desk.mara).get(f"/api/v1/pictures/{picture.uid}"),
            Client().get(reverse("shared_entry_picture", args=[token, picture.uid])),
        )
        assert {answer.status_code for answer in answers} == {status}


def test_a_player_edits_round_a_passage_and_can_undo_that(desk):
    entry = desk.write("Hull", "One.\n\nTwo.", by=desk.mara)
    form = form_data(desk.maras.get(edit_url(entry)), "body")
    counters = fresh(desk.campaign).counters
    desk.edit(entry, body=f"One.\n\n{PASSAGE}\n\nTwo.")
    assert desk.latest_change().secret
    assert fresh(desk.campaign).counters["page"] == counters["page"]

    saved = desk.maras.post(edit_url(entry), form | {"body": "Zero.\n\nOne!\n\nTwo.\n\nThree."})
    assert saved.status_code == 302
    assert fresh(entry).body == f"Zero.\n\nOne!\n\n{PASSAGE}\n\nTwo.\n\nThree."
    undo.undo(desk.mara, desk.latest_change())
    assert fresh(entry).body == f"One.\n\n{PASSAGE}\n\nTwo."


def test_a_conflict_shows_a_player_only_the_public_text(desk):
    entry = desk.write("Hull", "One.", by=desk.mara)
    form = form_data(desk.maras.get(edit_url(entry)), "body")
    desk.edit(entry, body=f"Uno.\n{PASSAGE}")
    refused = desk.maras.post(edit_url(entry), form | {"body": ""})
    assert "someone else made this “Uno.”" in text_of(refused)
    assert WORD not in refused.text
    desk.maras.post(edit_url(entry), form_data(refused, "body"))
    assert fresh(entry).body == PASSAGE


_LINES = st.lists(st.sampled_from(["a", "b", "", "", ":::", "```"]), max_size=6)


@given(st.lists(_LINES, min_size=2, max_size=4), _LINES)
def test_whatever_a_player_types_is_what_they_read_and_every_passage_stays(parts, typed):
    stored = f"\n{PASSAGE}\n".join("\n".join(lines) for lines in parts)
    text = "\n".join(typed).strip()
    woven = with_passages_of(stored, text)
    assert public_text(woven) == text
    assert secret_text(woven).split() == [WORD] * (len(parts) - 1)


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        (f"Hi\n:::secret\n{WORD}", "on line 2 never ends"),
        (f":::secret\n{WORD}\n::", "on line 1 never ends"),
        (f"::secret\n{WORD}\n::", "Line 1 looks like"),
        (f":::sercet\n{WORD}\n:::", "Line 1 looks like"),
        (f"Hi :::secret {WORD} :::", "Line 1 looks like"),
        (f"> :::secret\n> {WORD}\n> :::", "Line 1 looks like"),
        (f"secret\n{WORD}\n:::", "Line 3 ends a secret passage, but none has begun"),
        (f":::secret\na\n{PASSAGE}", "Line 3 begins a secret passage inside that of line 1"),
    ],
)
def test_a_mistyped_passage_is_refused_and_handed_back(desk, body, fault):
    page = desk.referees.post(desk.url("entry_new"), {"kind": "place", "title": "A", "body": body})
    assert fault in text_of(page)
    assert WORD in page.text
    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    "body",
    [
        f"Hi\n:::secret\n{WORD}",
        f"Hi\r\n ::: SECRET\r\n{WORD}\r\n:::",
        f"Hi\nand :::secret {WORD} :::\n{WORD}",
        f"Hi\n:::secret\n:::secret\n:::\n{WORD}",
    ],
)
def test_a_faulty_passage_from_a_file_stays_secret(body):
    assert public_text(body) == "Hi"
    assert public_text(with_passages_of(body, "Hi\nthere")) == "Hi\nthere"


def test_a_player_can_neither_write_a_passage_nor_borrow_a_secret_picture(desk):
    hidden = desk.upload()
    for body, fault in ((PASSAGE, "Only a referee"), (picture_mark(hidden.tag), "has no")):
        page = desk.maras.post(desk.url("entry_new"), {"kind": "place", "title": "A", "body": body})
        assert fault in text_of(page)
    assert desk.maras.get(hidden.get_absolute_url()).status_code == 404


def test_a_picture_is_withdrawn_with_its_entry(desk):
    picture = desk.upload()
    entry = desk.write("Map", picture_mark(picture.tag))
    seen = desk.maras.get(picture.get_absolute_url())
    again = {"headers": {"If-None-Match": seen["ETag"]}}
    assert desk.maras.get(picture.get_absolute_url(), **again).status_code == 304
    journal.delete_entry(desk.referee, entry)
    assert desk.maras.get(picture.get_absolute_url(), **again).status_code == 404


def test_passages_outlast_a_players_deletion_and_the_player_sees_no_sign(desk):
    entry = desk.write("Hull", "One.", by=desk.mara)
    desk.edit(entry, body=f"One.\n:::secret\n{WORD} [[Rook]]\n:::")
    for attempt in ("first", "second"):
        desk.maras.post(edit_url(entry), {"delete": "", "key": attempt})
        kept = Entry.objects.get(deleted=None)
        assert (kept.title, kept.secret, kept.links.get().character) == ("Hull", True, desk.rook)
        assert WORD in desk.referees.get(kept.get_absolute_url()).text
        pages = [f"{desk.url('activity')}?all", *map(desk.url, ("campaign_export", "tonight"))]
        read = "".join(desk.maras.get(page).text for page in pages)
        assert [word for word in (WORD, "Kept", kept.uid) if word in read] == []
        undo.undo(desk.mara, desk.latest_change())
        assert "One." in desk.maras.get(entry.get_absolute_url()).text


def test_a_passage_keeps_its_place_in_a_very_long_entry():
    lines = "\n".join(str(number % 150) for number in range(8000))
    stored = f"{lines}\n{PASSAGE}\n{lines}"
    assert with_passages_of(stored, f"New\n{lines}\n{lines}") == f"New\n{stored}"
    assert with_passages_of(stored, f"{lines}\n{lines}\nNew") == f"{stored}\nNew"
    both_ends = f"New{lines}\n{lines}New"
    assert with_passages_of(stored, both_ends) == f"New{stored}New"
