"""Asking for heavy work, and calling it off. `job_runs` has the worker's side."""

from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from rules.engine.refusal import Refusal

from ..models import Campaign, Job, Person, Upload
from ..queries.jobs import JOBS_KEPT_FOR
from . import one_use
from .job_runs import give_up
from .writing import as_person

MOST_UNFINISHED = 5  # for one person
MOST_FILES_KEPT = 5


@dataclass(frozen=True)
class Order:
    kind: Job.Kind
    title: str
    arguments: dict[str, Any] = field(default_factory=dict)  # which must suit JSON
    campaign: Campaign | None = None
    upload: Upload | None = None

    def is_that_of(self, job: Job) -> bool:
        own = (self.campaign and self.campaign.pk, self.upload and self.upload.pk)
        is_alike = (job.kind, job.arguments) == (self.kind, self.arguments)
        return is_alike and (job.campaign_id, job.upload_id) == own


def place_order(person: Person, order: Order, address: str) -> Job:
    """Return a new job, or the same one again while that is unfinished. So it needs no key."""
    with one_use.using(""), as_person(person):
        unfinished = person.jobs.filter(state__in=Job.UNFINISHED)
        # A download that has begun would lack whatever has been written since.
        joinable = unfinished if order.upload else unfinished.filter(state=Job.State.WAITING)
        if same := next(filter(order.is_that_of, joinable), None):
            return same
        if order.upload:  # Whatever comes next for a file takes the place of its previews.
            person.jobs.filter(kind=Job.Kind.PREVIEW, upload=order.upload).delete()
        if unfinished.count() >= MOST_UNFINISHED:
            raise Refusal(
                f"You have {MOST_UNFINISHED} imports and downloads under way, which is the limit. "
                "Wait for one, or cancel it under Your data."
            )
        files = person.jobs.filter(result__has_key="file").order_by("-id")
        Job.objects.filter(
            pk__in=list(files.values_list("pk", flat=True))[MOST_FILES_KEPT:]
        ).delete()
        zone = timezone.get_current_timezone_name()
        return person.jobs.create(**vars(order), address=address, zone=zone)


def cancel(person: Person, job: Job) -> None:
    """Cancel a job, unless it has finished. Its process stops within a second."""
    with as_person(person):
        give_up(person.jobs.filter(pk=job.pk, state__in=Job.UNFINISHED), Job.State.CANCELLED)


def clear_old_jobs() -> None:
    old = Job.objects.filter(created__lt=timezone.now() - JOBS_KEPT_FOR)
    for job in old.exclude(state__in=Job.UNFINISHED).only("id"):
        job.delete()  # They go one at a time, since each may hold a large file.
