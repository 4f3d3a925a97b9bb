from typing import Any

from django.db import transaction

from ..models import Person


def new_guest() -> Person:
    return Person.objects.create()


def person_for(user: Any) -> Person:
    return Person.objects.get_or_create(user=user)[0]


@transaction.atomic
def adopt(guest: Person, user: Any) -> None:
    """All that a guest has becomes the account's."""
    person = person_for(user)
    guest.characters.update(owner=person)
    guest.changes.update(person=person)
    person.seats.add(*guest.seats.all())
    person.drafts.filter(subject__in=guest.drafts.values("subject")).delete()
    guest.drafts.update(person=person)
    guest.delete()
