"""Jobs, as their pages and the worker see them."""

import datetime
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from ..models import Campaign, Job, Person
from ..models.compiled import compiled

JOBS_KEPT_FOR = datetime.timedelta(days=1)
# A running job gives a sign of life every second. After this long without, it is run again.
SILENCE = datetime.timedelta(seconds=20)


def jobs_of(person: Person | None) -> QuerySet[Job]:
    """Return the person's jobs that are worth coming back to, the newest first."""
    listed = Job.objects.filter(person=person, created__gt=timezone.now() - JOBS_KEPT_FOR)
    listed = listed.exclude(kind__in=(Job.Kind.UNDO_IMPORT, Job.Kind.CLEAR_ARRIVALS))
    listed = listed.select_related("upload").defer("upload__content", "upload__added")
    return listed.order_by("-id") if person else listed.none()


def seats_now(person: Person, campaign: Campaign | None) -> list[list[object]]:
    """Return each seat and its role that this person has in one campaign, or else in any."""
    seats = person.seats.filter(campaign=campaign) if campaign else person.seats.all()
    shown = seats.filter(~Q(campaign__state=Campaign.State.DELETED) | Q(role="owner"))
    return [list(seat) for seat in shown.order_by("id").values_list("id", "role")]


def has_expired(job: Job) -> bool:
    """Return whether a job is too old to be kept. Upkeep removes it within another day."""
    return job.created < timezone.now() - JOBS_KEPT_FOR


def may_have_file(job: Job) -> bool:
    """Return whether its asker may still see all that they could when it was made."""
    now = seats_now(job.person, job.campaign)
    return all(seat in now for seat in job.seats)


def each_piece(job: Job) -> Iterator[bytes]:
    pieces = job.pieces.filter(run=job.run)
    for key in list(pieces.order_by("id").values_list("id", flat=True)):
        yield bytes(pieces.values_list("content", flat=True).get(pk=key))


def has_unfinished() -> bool:
    """Return whether there is any work at all, which an idle worker asks four times a second."""
    return bool(_unfinished())


@compiled
def _unfinished() -> QuerySet[Job, int]:
    return Job.objects.filter(state__in=Job.UNFINISHED).values_list("id", flat=True)[:1]


def ready_to_run() -> QuerySet[Job]:
    """Return the oldest first. Each person's take turns, so nobody's can fill every worker."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    earlier = unfinished.filter(person=OuterRef("person"), pk__lt=OuterRef("pk"))
    is_free = Q(state=Job.State.WAITING) | Q(heard__lt=timezone.now() - SILENCE)
    return unfinished.filter(is_free, ~Exists(earlier)).order_by("id")


def is_unattended(job: Job) -> bool:
    """Return whether a job has waited for long enough to show that no worker is running."""
    since = timezone.now() - 2 * SILENCE
    if job.is_finished or job.created > timezone.now() - SILENCE / 2:
        return False
    return not Job.objects.filter(heard__gt=since).exists()


def is_unfinished(uid: str) -> bool:
    return Job.objects.filter(uid=uid, state__in=Job.UNFINISHED).exists()
