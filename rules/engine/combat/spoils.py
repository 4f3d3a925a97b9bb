"""What can be taken from fallen monsters. The book gives them no treasure, so neither do we."""

from .. import book
from .moves import ways_to_attack
from .state import FOES, PARTY, Fight, Fighter


def spoils(fight: Fight) -> list[str]:
    """Return a name for each thing. Those who fled keep theirs, and a beaten party gets none."""
    fallen = [foe for foe in fight.side(FOES) if foe.has_fallen]
    return [] if fight.beaten == PARTY else [name for foe in fallen for name in _carried(foe)]


def is_armed(monster: book.Monster) -> bool:
    return any(not way.type and not way.ignores_defense for way in ways_to_attack(monster))


def _carried(foe: Fighter) -> list[str]:
    things = [special.loot for special in foe.specials if special.loot]
    if foe.monster and is_armed(foe.monster):
        things.append(book.WEAPONS[book.DROPPED_WEAPONS[foe.weapon_type]].name)
    return things
