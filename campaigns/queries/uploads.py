from django.db.models import Q

from ..models import Campaign, Upload


def earlier_import(upload: Upload) -> Upload | None:
    """The same file's, for as long as what it made is still there."""
    same = Upload.objects.filter(digest=upload.digest, done=True).defer("content")
    if upload.onto:
        return same.filter(campaign=upload.onto).first()
    in_use = Q(
        campaign__players__holders=upload.person,
        campaign__state__in=(Campaign.State.ACTIVE, Campaign.State.ARCHIVED),
    )
    in_use |= Q(character__isnull=False, character__deleted=None)
    return same.filter(in_use, person=upload.person, onto=None).first()
