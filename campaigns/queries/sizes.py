"""Whether reading the whole of something is too much for a web thread."""

from collections.abc import Iterable
from typing import Any

from django.db.models import BinaryField, Count, JSONField, QuerySet, Sum, TextField
from django.db.models.functions import Cast, Length

from ..models import Campaign, Person, Upload
from .records import SECTIONS

# This is about a tenth of a second's work, in bytes of the file that would be written.
MOST_AT_ONCE = 500_000
BYTES_IN_A_ROW = 250


def is_large(campaign: Campaign, sections: Iterable[str] = SECTIONS) -> bool:
    return are_large(SECTIONS[name].rows_of(campaign) for name in sections)


def has_much(person: Person) -> bool:
    """Return whether everything that is theirs is large. Only a little is worth weighing."""
    campaigns = list(Campaign.objects.filter(players__holders=person).distinct()[:3])
    if len(campaigns) > 2 or person.characters.count() > 20:
        return True
    inside = (section.rows_of(each) for each in campaigns for section in SECTIONS.values())
    return are_large([person.characters.all(), *inside])


def size_of_upload(upload: Upload) -> int:
    sizes = Upload.objects.filter(pk=upload.pk).values_list(Length("content"), flat=True)
    return int(sizes.get())


def are_large(tables: Iterable[QuerySet[Any]]) -> bool:
    total = 0
    for rows in tables:
        lengths = [
            Sum(
                Length(
                    Cast(field.name, TextField()) if isinstance(field, JSONField) else field.name
                )
            )
            for field in rows.model._meta.fields
            if isinstance(field, TextField | BinaryField | JSONField)
        ]
        first = rows.order_by().values("pk")[: MOST_AT_ONCE // BYTES_IN_A_ROW + 1]
        sums = rows.model._default_manager.filter(pk__in=first).aggregate(
            rows=Count("pk") * BYTES_IN_A_ROW,
            **{f"length_{number}": length for number, length in enumerate(lengths)},
        )
        total += sum(filter(None, sums.values()))
        if total > MOST_AT_ONCE:
            return True
    return False
