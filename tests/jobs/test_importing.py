"""An import is stored out of sight, whole or not at all, and can be taken back."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns import access
from campaigns.actions import (
    campaigns,
    characters,
    hit_points,
    imports,
    job_runs,
    jobs,
    people,
    players,
)
from campaigns.actions.jobs import Order, place_order
from campaigns.actions.roster import refold
from campaigns.actions.undo import undo
from campaigns.exchange import campaign_file, character_file, downloads, files, reading
from campaigns.jobs.work import perform
from campaigns.models import Arrival, Campaign, Character, Job, Person, Session
from campaigns.queries.campaigns import seats_of
from campaigns.queries.characters import characters_of
from campaigns.queries.records import LOG as LOG_SECTIONS
from campaigns.queries.records import dump
from rules.engine.refusal import Refusal

from ..exchange.test_imports import expected, onto, roster_of
from ..exchange.test_spreadsheets import HEAD, LOG, ROSTER
from ..factories import PersonFactory
from ..helpers import client_for, fresh, import_file, text_of
from ..lived_in import live_in
from .conftest import work


@pytest.fixture
def mixed(table):
    """Return a zip of a campaign and two characters."""
    table.play(rook := table.add("Mara", "Rook"))
    sheet = json.dumps(character_file.write(rook)).encode()
    whole = campaign_file.write(access.member(table.referee, fresh(table.campaign)))
    return files.write_zip({"a.json": sheet, "b.json": sheet, "campaign.json": whole})


def killed_midway(person, content, steps):
    """Return an import's job, and its work, which is left as a killed process would leave it."""
    upload = imports.keep_upload(person, "", content, None)
    job = job_runs.claim(place_order(person, Order(Job.Kind.IMPORT, "", upload=upload), "/"))
    found = reading.read(content, reading.Options())
    sheets = [character.to_store() for character in found.characters]
    storing = imports.import_upload(person, upload, found.campaigns, sheets)
    for _ in range(steps):
        next(storing)
    return job, storing


def counts():
    return [model.objects.count() for model in (Campaign, Session, Character, Person)]


def test_a_killed_import_shows_nothing_and_is_stored_once_when_it_runs_again(mixed):
    person = PersonFactory()
    before = counts()
    job, storing = killed_midway(person, mixed, steps=6)
    assert counts()[0] == before[0] + 1
    assert (seats_of(person), list(characters_of(person))) == ([], [])
    job_runs.put_back(job, has_crashed=True)
    work()
    assert [now - was for was, now in zip(before, counts(), strict=True)] == [1, 1, 3, 0]
    assert (len(seats_of(person)), person.characters.count()) == (1, 2)
    with pytest.raises(Refusal, match="was stopped"):  # had it only been given up for dead
        list(storing)
    assert (len(seats_of(person)), Arrival.objects.count()) == (1, 0)


def test_one_that_was_killed_just_after_it_was_stored_is_not_stored_again(mixed):
    job, storing = killed_midway(person := PersonFactory(), mixed, steps=0)
    list(storing)
    stored = counts()
    job_runs.put_back(job, has_crashed=True)
    work()
    assert (counts(), fresh(job).state, len(seats_of(person))) == (stored, "done", 1)


def test_cancelling_erases_all_that_was_stored_so_far(table):
    live_in(table)
    person, content = PersonFactory(), downloads.everything(table.referee)
    before = counts()
    job, _storing = killed_midway(person, content, steps=28)
    jobs.cancel(person, job)
    work()
    assert (counts(), Arrival.objects.count()) == (before, 0)
    assert "Cancelled. Nothing was saved." in text_of(
        client_for(person).get(job.get_absolute_url())
    )


def writes_of_a_whole_fold(campaign):
    with CaptureQueriesContext(connection) as queries:
        refold(campaign)
    sql = [query["sql"] for query in queries if "bookmark" not in query["sql"]]
    return [each for each in sql if each.startswith(("INSERT", "UPDATE", "DELETE"))]


def test_what_is_worked_out_beforehand_is_what_a_fold_would_store(table):
    live_in(table)
    copy = import_file(
        table.client, downloads.campaign(access.member(table.referee, fresh(table.campaign)))[0]
    )
    assert writes_of_a_whole_fold(copy[0].campaign) == []
    empty = type(table)()
    lines = LOG.splitlines(keepends=True)
    for part in (lines[:10], lines[:1] + lines[10:]):  # The first ends in mid-adventure.
        assert import_file(empty.client, "".join(part), onto(empty))[0].done
        assert writes_of_a_whole_fold(empty.campaign) == []


def test_a_roll_while_the_file_is_read_does_not_stop_an_import(table):
    upload = imports.keep_upload(table.referee, "", LOG.encode(), table.campaign)
    order = Order(Job.Kind.IMPORT, "", campaign=table.campaign, upload=upload)

    def roll(*_):
        table.client.post(reverse("rolls", args=[table.campaign.uid]), {"expression": "d6"})

    perform(job_runs.claim(place_order(table.referee, order, "/")), roll)
    assert table.campaign.rolls.count() > 1
    assert roster_of(table.client, table.campaign) == expected(ROSTER)


def undo_of(client, upload):
    return text_of(client.post(reverse("upload_undo", args=[upload.uid]), follow=True))


def log_of(table):
    return dump(access.member(table.referee, fresh(table.campaign)), LOG_SECTIONS)


def test_undo_takes_out_what_a_spreadsheet_added_and_it_can_then_come_again(table):
    rook = characters.add_name_only(table.referee, table.seat("Mara"), "Rook", 1)
    table.play(rook, outcome="failure")
    before, more = log_of(table), HEAD + "2,won,Mara,Rook,2,20,3\n2,won,Theo,Quill,1,owed\n"
    upload, _ = import_file(table.client, more, onto(table))
    assert (fresh(rook).level, fresh(rook).rest) == (2, 3)
    for _ in range(2):
        assert "The import is undone." in undo_of(table.client, upload)
    assert (log_of(table), fresh(rook).standing.streak, fresh(rook).rest) == (before, 1, 0)
    assert import_file(table.client, more, onto(table))[0].done


def test_undo_names_a_later_change_until_that_is_undone(table):
    rook = table.add("Mara", "Rook")
    upload, _ = import_file(table.client, HEAD + "1,lost,Mara,Rook\n", onto(table))
    hit_points.change_hit_points(table.referee, rook, -1)
    wound = table.campaign.changes.latest("id")
    assert f"The latest change is “{wound.summary}”" in undo_of(table.client, upload)
    assert table.campaign.sessions.count() == 1
    undo(table.referee, wound)
    assert "The import is undone." in undo_of(table.client, upload)
    assert table.campaign.sessions.count() == 0


def test_undo_deletes_new_campaigns_and_characters_so_that_they_can_be_restored(mixed):
    client = client_for(person := PersonFactory())
    upload, _ = import_file(client, mixed)
    assert "You can restore it" in undo_of(client, upload)
    assert fresh(upload.campaign).state == "deleted"
    assert [bool(each.deleted) for each in person.characters.all()] == [True, True]


def test_an_undo_that_is_sent_again_leaves_a_restored_campaign_alone(table):
    upload, _ = import_file(table.client, LOG)
    undo_of(table.client, upload)
    campaigns.set_state(table.referee, upload.campaign, "active")
    assert "has since been restored" in undo_of(table.client, upload)
    assert "imported already" in import_file(table.client, LOG)[1]


def test_undo_asks_before_deleting_a_campaign_that_has_been_played_in(table):
    upload, _ = import_file(table.client, LOG)
    players.add_player(table.referee, upload.campaign, "Latecomer")
    page = table.client.post(reverse("upload_undo", args=[upload.uid]), {"ask": ""})
    assert "has changed since, and all of it would be deleted" in text_of(page)
    assert fresh(upload.campaign).is_active


def test_two_imports_are_undone_in_reverse_order(table):
    uploads = [import_file(table.client, f"{HEAD}{n},lost,A,B\n", onto(table))[0] for n in (1, 2)]
    assert "can't be undone" in undo_of(table.client, uploads[0])
    assert all("The import is undone." in undo_of(table.client, each) for each in uploads[::-1])
    assert (table.campaign.sessions.count(), table.campaign.players.count()) == (0, 1)


def queued(person, content, onto=None):
    upload = imports.keep_upload(person, "", content, onto)
    return place_order(person, Order(Job.Kind.IMPORT, "", campaign=onto, upload=upload), "/")


def test_later_uploads_never_push_out_one_that_is_in_the_queue(db):
    person = PersonFactory()
    for number in range(1, 6):
        queued(person, f"{HEAD}{number},lost,A,B".encode())
    work()
    assert len(seats_of(person)) == 5


@pytest.mark.parametrize("into_a_campaign", [False, True])
def test_a_cancel_holds_even_if_the_process_has_not_yet_heard_of_it(table, into_a_campaign):
    job = queued(table.referee, LOG.encode(), table.campaign if into_a_campaign else None)
    before, running = counts(), job_runs.claim(job)
    jobs.cancel(table.referee, job)
    perform(running)
    assert (counts(), fresh(job).state) == (before, "cancelled")


def test_signing_in_starts_a_guests_import_again_for_the_account(table):
    sheet = json.dumps(character_file.write(table.add("Mara", "Rook"))).encode()
    running = job_runs.claim(queued(guest := people.new_guest(), sheet))
    people.adopt(guest, (account := PersonFactory()).user)
    perform(running)
    work()
    assert account.characters.count() == 1
