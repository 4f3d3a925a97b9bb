from dataclasses import dataclass, field

from rules.engine import book
from rules.engine.amend import Revised, revise
from rules.engine.build import Build
from rules.engine.house_rules import DEFAULT_RULES, HouseRules

from ..models import Character, Person, Player
from .versions import Version, rebase, version_of


@dataclass(frozen=True)
class Subject:
    """What is being built: a new character, one for a seat, or one that exists."""

    player: Player | None = None
    character: Character | None = None
    rules: HouseRules = DEFAULT_RULES
    levels: list[int] = field(default_factory=lambda: list(book.LEVELS))

    @property
    def uid(self) -> str:
        target = self.character or self.player
        return target.uid if target else ""

    @property
    def stored(self) -> Revised:
        if self.character is None:
            return Revised(Build(), (), ())
        return Revised(self.character.build, tuple(self.character.set_aside), ())


def resume(person: Person | None, subject: Subject) -> tuple[Revised, Version]:
    """The draft, with anything that has changed since in the character itself."""
    stored = subject.stored
    kept = person.drafts.filter(subject=subject.uid).first() if person else None
    if kept is None:
        return stored, version_of(stored.build.as_dict())
    merged = rebase(kept.seen, kept.build, stored.build.as_dict())
    resumed = Build.of(merged.values)
    return revise(resumed, resumed, tuple(kept.set_aside)), merged.version
