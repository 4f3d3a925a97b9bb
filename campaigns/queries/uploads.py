from collections.abc import Iterable

from django.db.models import Q

from ..models import Campaign, Upload


def earlier_import(upload: Upload) -> Upload | None:
    """The same file's, for as long as what it made is still there."""
    same = Upload.objects.filter(digest=upload.digest, done=True, undone=False).defer("content")
    if upload.onto:
        return same.filter(campaign=upload.onto).first()
    in_use = Q(
        campaign__players__holders=upload.person,
        campaign__state__in=(Campaign.State.ACTIVE, Campaign.State.ARCHIVED),
    )
    in_use |= Q(character__isnull=False, character__deleted=None)
    return same.filter(in_use, person=upload.person, onto=None).first()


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
