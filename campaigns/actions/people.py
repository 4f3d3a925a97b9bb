from typing import Any

from django.utils import timezone

from ..models import Job, Person, Player
from .writing import as_person


def new_guest() -> Person:
    return Person.objects.create()


def person_for(user: Any) -> Person:
    person, _ = Person.objects.get_or_create(user=user)
    return person


def note_visit(guest: Person) -> bool:
    """Note that a guest has come today, and return whether this is the day's first visit."""
    today = timezone.localdate()
    if guest.last_seen >= today:
        return False
    guest.last_seen = today
    return bool(Person.objects.filter(pk=guest.pk).update(last_seen=today, was_told=True))


def give_seat(person: Person, player: Player) -> None:
    player.holders.add(person)
    if person.user_id:
        Player.objects.filter(pk=player.pk, account=None).update(account=person)


def adopt(guest: Person, user: Any) -> None:
    """Move all that a guest has to an account, and delete the guest."""
    with as_person(guest):
        person = person_for(user)
        guest.characters.update(owner=person)
        guest.changes.update(person=person)
        guest.rolls.update(person=person)
        # A phone may yet send again what it sent as a guest.
        guest.receipts.exclude(key__in=person.receipts.values("key")).update(person=person)
        for player in guest.seats.all():
            give_seat(person, player)
        person.drafts.filter(subject__in=guest.drafts.values("subject")).delete()
        guest.drafts.update(person=person)
        guest.uploads.update(person=person)
        # A job that is running still takes its person for the guest, and so must start again.
        guest.jobs.filter(state=Job.State.RUNNING).update(state=Job.State.WAITING)
        guest.jobs.update(person=person)
        guest.delete()
