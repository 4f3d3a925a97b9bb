"""Answering a request whose work is a job.

    outcome = outcome_of(request, person, order, is_heavy=lambda: is_large(campaign))

Light work is done at once. For heavy work that line raises `NotYet`, and the view is called again
when the job has finished, this time to return. Meanwhile a request that says `progress`, as the
site's own links and forms do, is sent to the job's page. Any other is kept waiting by the server,
on no thread, so that a script gets its file from the same address as ever.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.engine.refusal import Refusal

from ..actions import job_runs
from ..actions.job_runs import Outcome
from ..actions.jobs import Order, place_order
from ..models import Job, Person
from .work import carry_out, perform

PROGRESS = "progress"
# The server that can wait puts this in a request's environment: at first empty, then the job's uid.
AWAITED_JOB = "starlite.awaited_job"
WAIT_HEADER = "X-Wait-For-Job"
_View = TypeVar("_View", bound=Callable[..., Any])


class NotYet(Exception):
    def __init__(self, response: HttpResponse) -> None:
        self.response = response


def slow(view: _View) -> _View:
    """Mark a view that may take a second, so that it waits its turn apart from pages and taps."""
    view.is_slow = True  # type: ignore[attr-defined]
    return view


def wants_progress(request: HttpRequest) -> bool:
    return (
        PROGRESS in request.GET or PROGRESS in request.POST
    ) and "HX-Request" not in request.headers


def finished_job(request: HttpRequest, person: Person, order: Order) -> Job:
    """Return the order's job once it has finished, in whatever way, or else raise `NotYet`."""
    job = _job_named_by(request, person, order)
    if job is None and request.META.get(AWAITED_JOB):
        raise Refusal("A later request for the same thing has taken the place of that one.")
    if job is None:
        job = place_order(person, order, request.get_full_path())
        if AWAITED_JOB not in request.META:  # The development server has no worker beside it.
            if claimed := job_runs.claim(job):
                perform(claimed)
            job.refresh_from_db()
        if wants_progress(request):
            raise NotYet(redirect(job))
    if not job.is_finished:
        raise NotYet(HttpResponse(status=202, headers={WAIT_HEADER: job.uid}))
    return job


def outcome_of(
    request: HttpRequest, person: Person, order: Order, *, is_heavy: Callable[[], bool]
) -> Outcome | Job:
    """Return something with the work's `result`. A job that was refused or cancelled raises."""
    if not _job_named_by(request, person, order) and not is_heavy():
        return carry_out(person, order)
    job = finished_job(request, person, order)
    if not job.is_done:
        raise Refusal(job.refusal or "That was cancelled.")
    return job


def job_named_in(request: HttpRequest, person: Person) -> Job | None:
    """Return the job that this request was made again for, by the server or by the job's page."""
    uid = request.META.get(AWAITED_JOB) or request.GET.get("job", "")
    return person.jobs.filter(uid=uid).first() if uid.isalnum() else None


def _job_named_by(request: HttpRequest, person: Person, order: Order) -> Job | None:
    job = job_named_in(request, person)
    return job if job and order.is_that_of(job) else None
