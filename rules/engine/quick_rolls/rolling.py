"""Rolling each kind of result.

Each rolls its tables in a fixed order, and any die that it needs only sometimes comes last, so
that `deck_dice` always deals a table from the same deck.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import book
from ..dice import Dice, pick
from ..generator import roll_name
from ..market import Market
from ..rulebook import BOOK, Rulebook
from ..sites.lore import lore_of
from ..words import tell_credits, with_article
from .tables import Hull, our_tables


@dataclass(frozen=True)
class Detail:
    label: str
    text: str
    is_secret: bool = False  # Players must find it out for themselves.


@dataclass(frozen=True)
class Result:
    name: str
    lead: str  # what to say first
    details: tuple[Detail, ...]
    monster: book.Monster | None = None  # its numbers, if it can be in a fight
    hull: Hull | None = None  # its numbers, if it can be in a ship combat


def person(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    tables = our_tables()
    name, trade = roll_name(dice, rulebook=rulebook), pick(tables.trades, dice)
    lead = f"{name} is {with_article(trade.name)}."
    manner, want = pick(tables.manners, dice), pick(tables.wants, dice)
    details = (
        Detail("Species", _species(dice, rulebook)),
        Detail("Manner", manner),
        Detail("Want", want, is_secret=True),
        Detail("Can help", trade.offer, is_secret=True),
    )
    mettle = tables.mettles[trade.mettle]
    monster = _stat_line(
        name,
        mettle.hit_dice,
        defense=mettle.defense,
        damage=mettle.damage,
        attack=mettle.attack,
        move=book.MOVE,
        specials=mettle.specials,
        notes=_notes(lead, details),
    )
    return Result(name, lead, details, monster)


def job(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    tables = our_tables()
    task, name = pick(tables.tasks, dice), roll_name(dice, rulebook=rulebook)
    fee = tell_credits(pick(tables.fees, dice))
    details = (
        Detail("Patron", f"The offer comes from {name}, {pick(tables.patrons, dice)}."),
        Detail("Pay", f"The fee is {fee}. {pick(tables.sweeteners, dice)}"),
        Detail("The catch", task.catch, is_secret=True),
    )
    return Result(task.name, task.text, details)


def rumour(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    tables = our_tables()
    heard = pick(tables.rumours, dice)
    details = (
        Detail("Heard how", pick(tables.tellers, dice)),
        Detail("The truth", heard.truth, is_secret=True),
    )
    return Result(heard.name, heard.text, details)


def port(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    tables = our_tables()
    details = (
        Detail("Custom", pick(tables.customs, dice)),
        Detail("Trouble", pick(tables.troubles, dice)),
        Detail("For sale", pick(tables.bargains, dice)),
    )
    return Result(pick(tables.port_names, dice), pick(tables.places, dice), details)


def ship(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    tables = our_tables()
    hull, captain = pick(tables.hulls, dice), roll_name(dice, rulebook=rulebook)
    details = (
        Detail("Captain", f"{captain} {pick(tables.captains, dice)}"),
        Detail("Purpose", pick(tables.purposes, dice), is_secret=True),
        Detail("Weakness", pick(tables.weaknesses, dice), is_secret=True),
    )
    return Result(pick(tables.ship_names, dice), hull.text, details, hull=hull)


def salvage(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    find = pick(lore_of(rulebook).salvage, dice)
    fetches = tell_credits(Market(rulebook).ware(find.name).sells_for)
    worth = f"At the usual prices, it sells for {fetches}."
    return Result(find.name, find.note, (Detail("Worth", worth),))


def monster(dice: Dice, rulebook: Rulebook = BOOK) -> Result:
    tables = our_tables()
    body, strain = pick(tables.bodies, dice), pick(tables.strains, dice)
    name, lead = f"{strain.name} {body.name}", f"{body.text} {strain.text}"
    details = (
        Detail("When met", pick(tables.habits, dice)),
        Detail("Weakness", pick(tables.banes, dice)),
    )
    hit_dice = pick(body.hit_dice, dice)
    numbers = _stat_line(
        name,
        hit_dice,
        defense=body.defense,
        damage=body.damage,
        attack=body.attack,
        move=body.move,
        flying=body.flying,
        specials=(strain.special,) if strain.special else (),
        surprise_on=strain.surprise_on,
        outer_darkness=strain.outer_darkness,
        banish_defense=tables.banish_defenses[hit_dice - 1] if strain.outer_darkness else None,
        notes=_notes(lead, details),
    )
    return Result(name, lead, details, numbers)


ROLLS: dict[str, Callable[[Dice, Rulebook], Result]] = {
    roll.__name__: roll for roll in (person, job, rumour, port, ship, salvage, monster)
}


def _species(dice: Dice, rulebook: Rulebook) -> str:
    """Return a species of any archetype on offer. One with no list of them goes by its own name."""
    archetype = pick(rulebook.offered(rulebook.archetypes.values()), dice)
    species = rulebook.names.species.get(archetype.slug)
    return f"{pick(species, dice)} ({archetype.name})" if species else archetype.name


def _stat_line(name: str, hit_dice: int, **numbers: Any) -> book.Monster:
    """Return a monster whose hit points and BAB follow from its hit dice, as in a conversion."""
    bab = book.ENCOUNTER["converted_bab"] + hit_dice
    return book.Monster(slug="rolled", name=name, hit_points=f"{hit_dice}d6", bab=bab, **numbers)


def _notes(lead: str, details: tuple[Detail, ...]) -> str:
    return "\n".join([lead, *(f"{detail.label}: {detail.text}" for detail in details)])
