"""Storing versions of packs, and clearing away those that nothing names any more."""

from collections.abc import Sequence

from django.db import transaction

from rules.engine.packs.pack import Pack

from ..models import Campaign, Character, Edit, PackVersion


def store_packs(packs: Sequence[Pack]) -> list[str]:
    """Return the digests by which a campaign or a character can name these packs.

    Call it inside an action. Its lock keeps each version from being cleared before it is named.
    """
    versions = PackVersion.objects.select_for_update()
    # They are taken in one order, so that two writers' locks can't cross.
    for pack in sorted(packs, key=lambda pack: pack.digest):
        versions.get_or_create(digest=pack.digest, defaults={"text": pack.text})
    return [pack.digest for pack in packs]


@transaction.atomic
def clear_unused_packs() -> None:
    unused = set(PackVersion.objects.values_list("digest", flat=True))
    if unused and (unused := unused - _in_use()):
        list(PackVersion.objects.select_for_update().filter(digest__in=unused).values_list("pk"))
        # Whoever held one of those locks may have come to use that version.
        PackVersion.objects.filter(digest__in=unused - _in_use()).delete()


def _in_use() -> set[str]:
    """Return the digests of the packs in use, including any that an undo could bring back."""
    undoable = Edit.objects.filter(table="campaign", after__has_key="packs")
    naming = [
        Campaign.objects.exclude(packs=[]).values_list("packs", flat=True),
        Character.objects.exclude(packs=[]).values_list("packs", flat=True),
        undoable.values_list("before__packs", flat=True),
        undoable.values_list("after__packs", flat=True),
    ]
    return {digest for lists in naming for digests in lists for digest in digests or ()}
