import pytest

from campaigns.actions import job_runs
from campaigns.jobs.waiting import AWAITED_JOB
from campaigns.jobs.work import perform
from campaigns.queries import sizes


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr(sizes, "MOST_AT_ONCE", 0)


def behind_the_server(client):
    """Return the client, whose jobs now wait for `work`, as they do under `starlite serve`."""
    client.defaults[AWAITED_JOB] = ""
    return client


def work():
    """Do what a worker would, until the queue is empty."""
    while job := job_runs.claim_next():
        perform(job)
