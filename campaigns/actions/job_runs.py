"""The life of a job in a worker.

A job is claimed by a conditional update, so any number of workers can share the queue. Each claim
starts a new run, and every later write names its run. So a process that was given up for dead, or
whose job was cancelled, changes nothing, and learns that it should stop.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Arrival, Job
from ..queries.jobs import ready_to_run, seats_now
from .turns import short_turn

MOST_CRASHES = 3
CRASHED = (
    "The server stopped in the middle of this three times, perhaps for lack of memory, so nothing "
    "was saved. Tell whoever hosts this site."
)
PIECE_BYTES = 512 * 1024
_current: ContextVar[Job | None] = ContextVar("job", default=None)


@dataclass(frozen=True)
class Outcome:
    result: dict[str, Any] = field(default_factory=dict)  # which must suit JSON
    file: IO[bytes] | None = None  # which `result["file"]` then describes


def claim_next() -> Job | None:
    return next(filter(None, map(claim, ready_to_run()[:10])), None)


def claim(job: Job) -> Job | None:
    """Return the job in its new run, unless another worker was first."""
    unchanged = Job.objects.filter(pk=job.pk, state=job.state, run=job.run, heard=job.heard)
    has_fallen_silent = job.state == Job.State.RUNNING
    crashes = job.crashes + 1 if has_fallen_silent else job.crashes
    if crashes >= MOST_CRASHES:
        give_up(unchanged, Job.State.FAILED, CRASHED)
        return None
    is_ours = unchanged.update(
        state=Job.State.RUNNING,
        run=job.run + 1,
        crashes=crashes,
        heard=timezone.now(),
        doing="",
        percent=None,
        seats=seats_now(job.person, job.campaign),
    )
    return Job.objects.filter(pk=job.pk, run=job.run + 1).first() if is_ours else None


@contextmanager
def working_on(job: Job) -> Iterator[None]:
    token = _current.set(job)
    try:
        yield
    finally:
        _current.reset(token)


def check_not_stopped() -> None:
    """Check that the running job hasn't been stopped, in the transaction that stores its work.

    The job can't be cancelled until that transaction ends.
    """
    job = _current.get()
    if job and not _this_run(job).select_for_update().values_list("id"):
        raise Refusal("That was stopped, so nothing was saved.")


def report(job: Job, doing: str, percent: int | None) -> bool:
    """Give a sign of life, and return whether this run should go on."""
    return bool(_this_run(job).update(heard=timezone.now(), doing=doing, percent=percent))


def put_back(job: Job, *, has_crashed: bool) -> None:
    """Put a job back in the queue after its process has ended, unless it had finished."""
    crashes = job.crashes + 1 if has_crashed else job.crashes
    _this_run(job).update(state=Job.State.WAITING, crashes=crashes)


def finish(job: Job, outcome: Outcome) -> None:
    job.pieces.filter(run__lt=job.run).delete()
    if outcome.file:
        with outcome.file as file:
            file.seek(0)
            while content := file.read(PIECE_BYTES):
                with short_turn():
                    job.pieces.create(run=job.run, content=content)
    # Their seats may have changed while the job ran.
    seats = job.seats + seats_now(job.person, job.campaign)
    _this_run(job).update(state=Job.State.DONE, result=outcome.result, seats=seats)


def refuse(job: Job, reason: str) -> None:
    give_up(_this_run(job), Job.State.FAILED, reason)


@transaction.atomic
def give_up(jobs: QuerySet[Job], state: Job.State, reason: str = "") -> None:
    """End these jobs, and have whatever an import among them had stored erased."""
    for job in jobs.select_for_update():
        Job.objects.filter(pk=job.pk).update(state=state, refusal=reason)
        job.pieces.all().delete()
        stored = Arrival.objects.filter(upload=job.upload_id or 0)
        if job.kind == Job.Kind.IMPORT and stored.update(upload=None):
            Job.objects.create(person_id=job.person_id, kind=Job.Kind.CLEAR_ARRIVALS, zone="UTC")


def _this_run(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(uid=job.uid, run=job.run, state=Job.State.RUNNING)
