"""The characters that a sheet offers to switch to."""

from dataclasses import dataclass

from rules.engine import fold

from ..models import Character
from .emblem import Emblem, emblem_of
from .sheet import class_and_level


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


def present_mate(character: Character) -> StableMate:
    return StableMate(
        uid=character.uid,
        name=character.name,
        emblem=emblem_of(character),
        portrait_tag=character.portrait_tag,
        summary=class_and_level(character.character_class, character.level),
        status=character.standing.status if character.player_id else "",
    )
