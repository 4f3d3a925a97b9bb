"""Storing versions of packs, and clearing away those that nothing names any more."""

import datetime
from collections.abc import Iterable

from django.utils import timezone

from rules.engine.packs.pack import Pack

from ..models import Campaign, Character, Edit, PackVersion

# Long enough that a version isn't cleared while the action that stored it is still at work.
GRACE = datetime.timedelta(days=1)


def store_packs(packs: Iterable[Pack]) -> list[str]:
    """Return the digests by which a campaign or a character can name these packs."""
    return [
        PackVersion.objects.update_or_create(
            digest=pack.digest, defaults={"text": pack.text, "last_stored": timezone.now()}
        )[0].digest
        for pack in packs
    ]


def clear_unused_packs() -> None:
    """A version that an undo could bring back is still in use."""
    undoable = Edit.objects.filter(table="campaign", after__has_key="packs")
    naming = [
        Campaign.objects.exclude(packs=[]).values_list("packs", flat=True),
        Character.objects.exclude(packs=[]).values_list("packs", flat=True),
        undoable.values_list("before__packs", flat=True),
        undoable.values_list("after__packs", flat=True),
    ]
    in_use = {digest for lists in naming for digests in lists for digest in digests or ()}
    old = PackVersion.objects.filter(last_stored__lt=timezone.now() - GRACE)
    for digest in set(old.values_list("digest", flat=True)) - in_use:
        old.filter(digest=digest).delete()
