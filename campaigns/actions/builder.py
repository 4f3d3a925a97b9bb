"""The builder's drafts. They are private, so they leave no record."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from rules.engine import generator
from rules.engine.amend import Revised, revise
from rules.engine.build import Build
from rules.engine.dice import Dice

from ..models import Person
from ..queries.builder import drafts_of
from ..queries.receipts import receipt_for
from ..queries.versions import Version
from . import one_use, sql
from .dice import fair_dice
from .writing import as_person


def step(
    work: Revised,
    sent: Build,
    roll: str,
    dice: Dice = fair_dice,
    *,
    names_in_use: Collection[str] = (),
) -> Revised:
    """Return the draft with the choices that were sent, and with any that `roll` asks for.

    `roll` is a choice's key, "rest", "all", or the slug of a ready-made character.
    """
    if ready_made := generator.ready_made_under(sent.rulebook).get(roll):
        return Revised(ready_made, (), ())
    if roll == "all":
        blank = sent.with_choices({"level": sent.level})
        return Revised(generator.roll_rest(blank, dice, names_in_use), (), ())
    work = revise(work.build, sent, work.set_aside)
    if roll == "rest":
        return replace(work, build=generator.roll_rest(work.build, dice, names_in_use))
    with_roll = generator.roll_one(work.build, roll, dice, names_in_use)
    rolled = revise(work.build, with_roll, work.set_aside)
    return replace(rolled, notices=work.notices + rolled.notices)


def keep_draft(person: Person, subject: str, work: Revised, seen: Version, key: str = "") -> None:
    """Store the builder's work as the person's draft, unless its form has been saved already.

    `key` is the form's one-use key, which lasts through all its steps.
    """
    # A step only says how things stand, so the same one may well be taken twice.
    with one_use.using(""), as_person(person):
        if not receipt_for(person, key):  # A keystroke can arrive after the save that followed it.
            values = {"build": work.build.as_dict(), "set_aside": work.set_aside, "seen": seen}
            if draft := drafts_of.first(person, subject):
                sql.update_row(draft, values)
            else:
                person.drafts.create(subject=subject, **values)


def discard_draft(person: Person, subject: str, *, key: str = "") -> None:
    """Delete the draft. Given the form's key, no late step from that form can bring it back."""
    with one_use.using(key), suppress(one_use.AlreadyDone), as_person(person):
        person.drafts.filter(subject=subject).delete()
