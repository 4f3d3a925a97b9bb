"""Heavy downloads and previews, as a browser and a script meet them."""

import json
import tracemalloc

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns import access
from campaigns.actions import job_runs, members
from campaigns.exchange import downloads
from campaigns.jobs.waiting import AWAITED_JOB, WAIT_HEADER
from campaigns.models import Entry, Job
from campaigns.queries.jobs import JOBS_KEPT_FOR
from campaigns.queries.sizes import has_much, is_large
from campaigns.views import imports, paper

from ..helpers import client_for, fresh, preview, text_of
from .conftest import behind_the_server, work

pytestmark = pytest.mark.usefixtures("all_is_large")


def export_of(table):
    return reverse("campaign_export", args=[table.campaign.uid])


def test_a_browser_follows_a_download_and_finds_it_again_later(table):
    client = behind_the_server(table.client)
    page = client.get(export_of(table) + "?progress", follow=True)
    assert "Waiting for its turn" in text_of(page)
    job_runs.report(job := job_runs.claim_next(), "Reading the log", 40)
    assert 'value="40"' in client.get(job.get_absolute_url()).text
    assert "The whole of The Ninth Colossus Under way" in text_of(client.get(reverse("data")))
    job_runs.put_back(job, has_crashed=False)
    work()
    assert "Download JSON" in text_of(client.get(job.get_absolute_url()))
    file = client.get(reverse("job_file", args=[job.uid]))
    content = file.getvalue()
    assert json.loads(content)["campaign"]["name"] == "The Ninth Colossus"
    assert int(file["Content-Length"]) == len(content)


def test_a_script_gets_the_file_from_the_address_that_it_asked(table):
    client = behind_the_server(table.client)
    job = client.get(export_of(table))[WAIT_HEADER]
    work()
    file = client.get(export_of(table), **{AWAITED_JOB: job})
    assert file["Content-Disposition"].endswith('Colossus.json"')
    other = reverse("campaign_spreadsheet", args=[table.campaign.uid, "log", "csv"])
    assert client.get(other, {"job": job})[WAIT_HEADER] != job


def test_a_cancelled_download_can_be_tried_again(table):
    client = behind_the_server(table.client)
    job = client.get(export_of(table) + "?progress", follow=True).context["job"]
    for _ in range(2):
        page = client.post(reverse("job_cancel", args=[job.uid]), follow=True)
    assert "Cancelled. Try again" in text_of(page)
    assert client.get(page.context["again"], follow=True).context["job"] != job


@pytest.mark.parametrize("kind", ["campaign", "everything"])
def test_a_referees_file_is_not_theirs_once_they_are_a_player(table, kind):
    client = behind_the_server(client_for(table.holder("Idris", "referee")))
    job = client.get(export_of(table) if kind == "campaign" else reverse("export_everything"))
    work()
    url = reverse("job_file", args=[job[WAIT_HEADER]])
    assert client.get(url).streaming
    members.set_role(table.referee, table.seat("Idris"), "player")
    assert "Your seat has changed" in text_of(client.get(url, follow=True))


def test_rights_are_those_of_the_moment_that_the_work_is_done(table):
    client = behind_the_server(client_for(table.holder("Mara")))
    job = client.get(export_of(table) + "?progress", follow=True).context["job"]
    members.remove_player(table.referee, table.seat("Mara"))
    work()
    assert "no longer yours" in text_of(client.get(job.get_absolute_url()))


def test_a_job_that_makes_no_file_leads_back_to_the_page_that_explains(table, monkeypatch):
    monkeypatch.setattr(paper, "MOST_SHEETS_AT_ONCE", 0)
    table.add("Mara", "Rook \U0010fffd")
    client = behind_the_server(table.client)
    url = reverse("party_file", args=[table.campaign.uid]) + "?format=pdf&progress"
    job = client.get(url, follow=True).context["job"]
    work()
    assert "No font on this machine" in text_of(client.get(job.get_absolute_url(), follow=True))
    assert Job.objects.count() == 1


def test_a_large_files_preview_keeps_its_options(table, monkeypatch):
    monkeypatch.setattr(imports, "MOST_PREVIEWED_AT_ONCE", 0)
    client = behind_the_server(table.client)
    log = "Session,Date,Outcome,Player,Character\n1,2/3/2026,lost,A,B"
    sent = {"date_order": "month-first", "progress": ""}
    address = preview(client, log, **sent).url
    work()
    page = client.get(address, follow=True)
    assert "1 character and 1 session. Dated 3 February" in text_of(page)
    assert "Is the day or the month first in “2/3/2026”?" in text_of(page)
    assert page.context["form"]["date_order"].value() == "month-first"


def write_at_length(table, entries):
    author = table.referee.seats.get()
    Entry.objects.bulk_create(
        Entry(
            campaign=table.campaign, author=author, kind="place", title="A", body="word " * 10_000
        )
        for _ in range(entries)
    )


def test_size_goes_by_texts_as_well_as_rows(table, monkeypatch):
    monkeypatch.undo()
    write_at_length(table, 5)
    assert (is_large(table.campaign), has_much(table.referee)) == (False, False)
    write_at_length(table, 6)  # which makes 550 KB
    assert (is_large(table.campaign), has_much(table.referee)) == (True, True)


def test_an_export_never_holds_its_campaign_in_memory(table):
    write_at_length(table, 300)
    tracemalloc.start()
    try:
        made = downloads.campaign_download(access.member(table.referee, fresh(table.campaign)))
        most = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert most < len(made.read()) / 2


def test_a_download_that_has_begun_is_not_taken_for_a_later_one(table):
    client = behind_the_server(table.client)
    first = client.get(export_of(table))[WAIT_HEADER]
    assert client.get(export_of(table))[WAIT_HEADER] == first
    job_runs.claim_next()
    assert client.get(export_of(table))[WAIT_HEADER] != first


def test_a_file_is_not_handed_over_after_a_day(table):
    client = behind_the_server(table.client)
    url = reverse("job_file", args=[client.get(export_of(table))[WAIT_HEADER]])
    work()
    Job.objects.update(created=timezone.now() - JOBS_KEPT_FOR)
    assert "kept for only a day" in text_of(client.get(url, follow=True))
