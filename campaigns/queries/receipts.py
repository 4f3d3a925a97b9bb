from django.db.models import QuerySet

from ..models import Person, Receipt
from ..models.compiled import compiled


def receipt_for(person: Person | None, key: str) -> Receipt | None:
    """Return the proof that this person has used this one-use key, if they have."""
    return _receipts.first(person, key) if person and key else None


@compiled
def _receipts(person: Person, key: str) -> QuerySet[Receipt]:
    return Receipt.objects.filter(person=person, key=key)
