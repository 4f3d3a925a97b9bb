from dataclasses import dataclass, field, replace

from rules.engine import book
from rules.engine.amend import Revised, revise
from rules.engine.build import Build
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.kit import WORN_SINGLY, Kit, starting_gear

from ..models import Character, Person, Player
from .versions import Version, rebase, version_of


@dataclass(frozen=True)
class Subject:
    """What is being built: a new character, one for a seat, or one that exists."""

    player: Player | None = None
    character: Character | None = None
    rules: HouseRules = DEFAULT_RULES
    levels: list[int] = field(default_factory=lambda: list(book.LEVELS))
    settled: dict[str, str] = field(default_factory=dict)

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
        if (character := subject.character) and not character.character_class:
            begun = replace(stored.build, character_class=character.intended_class)
            return replace(stored, build=begun), version_of(stored.build.as_dict())
        return stored, version_of(stored.build.as_dict())
    merged = rebase(kept.seen, kept.build, stored.build.as_dict())
    resumed = Build.of(merged.values)
    return revise(resumed, resumed, tuple(kept.set_aside)), merged.version


def kit_with(build: Build, subject: Subject) -> Kit:
    """What the character would carry if this draft were saved."""
    fresh = Kit.starting(build, subject.rules)
    if subject.character is None:
        return fresh
    old, new = starting_gear(subject.character.build), starting_gear(build)
    added = [gear for gear in fresh.gear if gear.slug not in old]
    displaced = {gear.kind for gear in added if gear.kind in WORN_SINGLY}
    kept = [
        gear
        for gear in subject.character.kit.gear
        if gear.kind not in displaced and (gear.slug in new or gear.slug not in old)
    ]
    return replace(fresh, gear=(*kept, *added))
