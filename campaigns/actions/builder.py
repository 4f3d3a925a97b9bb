"""The builder's drafts. They are private, so they leave no record."""

from rules.engine.revision import Revision

from ..models import Person
from ..queries.versions import Version
from .writing import as_person, spent


def keep_draft(person: Person, subject: str, work: Revision, seen: Version, key: str = "") -> None:
    with as_person(person):
        if not spent(person, key):  # a keystroke can arrive after the save that followed it
            values = {"build": work.build.as_dict(), "set_aside": work.set_aside, "seen": seen}
            person.drafts.update_or_create(subject=subject, defaults=values)


def discard_draft(person: Person, subject: str) -> None:
    person.drafts.filter(subject=subject).delete()
