from collections.abc import Iterable
from functools import lru_cache

from django.db import models

from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.pack import Pack
from rules.engine.rulebook import BOOK, Rulebook


class PackVersion(models.Model):
    """One version of a pack, which never changes. Campaigns and characters name it by its digest.

    The digest is of all its text, so two packs that share an id but differ can't be confused.
    """

    digest = models.CharField(max_length=32, unique=True)
    text = models.TextField()


def rulebook_for(digests: Iterable[str]) -> Rulebook:
    return _compiled(tuple(digests)) if digests else BOOK


@lru_cache(maxsize=64)
def _compiled(digests: tuple[str, ...]) -> Rulebook:
    """Return the rulebook of these packs. A digest's text never changes, so it can't go stale."""
    versions = PackVersion.objects.in_bulk(digests, field_name="digest")
    return rulebook_of(tuple(Pack(versions[digest].text) for digest in digests))
