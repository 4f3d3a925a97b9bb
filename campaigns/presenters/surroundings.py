"""The parts of a sheet that come from the log and from other characters.

Every roll at a table draws its sheets again, and none alters these, so each process remembers
them until their campaign records a change that could.
"""

from dataclasses import dataclass
from threading import Lock

from cachetools import LRUCache, cached

from rules.engine import fold

from ..models import Character
from ..queries.life import last_notable_change
from ..queries.stable import companions_abilities, stable_mates
from .emblem import Emblem, emblem_of
from .life import RecentLife, recent_life
from .sheet import class_and_level

MOST_STABLE_MATES = 12


@dataclass(frozen=True)
class StableMate:
    uid: str
    name: str
    emblem: Emblem
    portrait_tag: str
    summary: str
    status: str  # empty outside a campaign

    @property
    def status_in_words(self) -> str:
        return "check owed" if self.status == fold.OWED else self.status


@dataclass(frozen=True)
class Surroundings:
    life: RecentLife
    stable: tuple[StableMate, ...]
    companions_abilities: frozenset[str]


def surroundings_of(character: Character) -> Surroundings:
    if character.campaign is None:
        return _read(character)
    return _remembered(character, last_notable_change(character.campaign))


def _state(character: Character, last_change: str) -> tuple[object, ...]:
    """Return the key under which a character's recent life is remembered.

    The character was read before the log is, so what it contributes is part of the key.
    """
    own = (character.build, character.standing, character.epitaph, character.player_id)
    return (character.uid, last_change, *own)


@cached(LRUCache(256), key=_state, lock=Lock())
def _remembered(character: Character, last_change: str) -> Surroundings:
    return _read(character)


def _read(character: Character) -> Surroundings:
    mates = tuple(_present_mate(mate) for mate in stable_mates(character, MOST_STABLE_MATES))
    return Surroundings(recent_life(character), mates, frozenset(companions_abilities(character)))


def _present_mate(character: Character) -> StableMate:
    return StableMate(
        uid=character.uid,
        name=character.name,
        emblem=emblem_of(character),
        portrait_tag=character.portrait_tag,
        summary=class_and_level(character.character_class, character.level, character.rulebook),
        status=character.standing.status if character.player_id else "",
    )
