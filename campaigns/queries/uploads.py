from collections.abc import Iterable

from django.db.models import Q, QuerySet

from ..models import Campaign, Change, Job, Upload
from ..models.kinds import Kind

TAKEN_OUT = "taken_out"  # marks the record of an import's undoing
INSTEAD = "Each session can still be corrected or deleted."


def earlier_import(upload: Upload) -> Upload | None:
    """Return an earlier import of the same file, if what it made is still there."""
    same = Upload.objects.filter(digest=upload.digest, done=True).defer("content")
    if upload.onto:
        return same.filter(campaign=upload.onto, undone=False).first()
    in_use = Q(
        campaign__players__holders=upload.person,
        campaign__state__in=(Campaign.State.ACTIVE, Campaign.State.ARCHIVED),
    )
    in_use |= Q(character__isnull=False, character__deleted=None)
    return same.filter(in_use, person=upload.person, onto=None).first()


def awaiting_agreement() -> QuerySet[Upload]:
    """Return the uploads that have been neither imported nor put in the queue for it."""
    queued = Job.objects.filter(kind=Job.Kind.IMPORT, state__in=Job.UNFINISHED)
    return Upload.objects.filter(done=False).exclude(pk__in=queued.values("upload"))


def as_runs(keys: Iterable[int]) -> list[list[int]]:
    """Return the first and the last of each run of keys, which is how an upload notes them."""
    runs: list[list[int]] = []
    for key in sorted(keys):
        if runs and runs[-1][1] == key - 1:
            runs[-1][1] = key
        else:
            runs.append([key, key])
    return runs


def keys_added(upload: Upload, section: str) -> list[int]:
    return [key for first, last in upload.added.get(section, ()) for key in range(first, last + 1)]


def changes_after(upload: Upload) -> QuerySet[Change]:
    return Change.objects.filter(campaign=upload.onto, pk__gt=upload.change_id or 0)


def why_it_stands(upload: Upload) -> str:
    """Return why an import into a campaign can't be undone, or nothing if it can."""
    if upload.onto is None or upload.undone:
        return ""
    standing = changes_after(upload).filter(part_of=None, undone=False)
    change = standing.exclude(kind=Kind.UNDO).exclude(after__has_key=TAKEN_OUT).last()
    if change is None:
        return ""
    return (
        "The import can't be undone, since the campaign has changed after it. "
        f"The latest change is “{change.summary}”. {INSTEAD}"
    )


def changed_since_import(upload: Upload) -> list[Campaign]:
    """Return the campaigns that it made, and in which anything has happened since."""
    made = Campaign.objects.filter(pk__in=keys_added(upload, "campaign"), revision__gt=0)
    return list(made.exclude(state=Campaign.State.DELETED))
