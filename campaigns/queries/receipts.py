from ..models import Person, Receipt


def receipt_for(person: Person | None, key: str) -> Receipt | None:
    """Return the proof that this person has used this one-use key, if they have."""
    return person.receipts.filter(key=key).first() if person and key else None
