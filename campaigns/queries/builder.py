from dataclasses import dataclass, field, replace
from functools import cached_property

from django.db.models import QuerySet

from rules.engine import book
from rules.engine.amend import Revised, revise
from rules.engine.build import Build
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.kit import Kit
from rules.engine.rulebook import BOOK, Rulebook

from ..access import Viewer
from ..models import Campaign, Character, Draft, Item, Person, Player
from ..models.compiled import compiled
from .inventory import after_swap
from .versions import Version, rebase, version_of


@dataclass(frozen=True)
class Subject:
    """What is being built: a new character, one for a seat, or one that exists."""

    player: Player | None = None
    character: Character | None = None
    rules: HouseRules = DEFAULT_RULES
    levels: list[int] = field(default_factory=lambda: list(book.LEVELS))
    settled: dict[str, str] = field(default_factory=dict)
    viewer: Viewer | None = None  # of the campaign that it is for
    plays_next: bool = False  # it is its player's answer to “Who do you play next?”

    @property
    def uid(self) -> str:
        target = self.character or self.player
        return target.uid if target else ""

    @property
    def campaign(self) -> Campaign | None:
        target = self.character or self.player
        return target.campaign if target else None

    @property
    def rulebook(self) -> Rulebook:
        return self.stored.build.rulebook

    @cached_property
    def items(self) -> list[Item]:
        return list(self.character.items.all()) if self.character else []

    @cached_property
    def stored(self) -> Revised:
        if self.character is None:
            return Revised(
                Build(rulebook=self.campaign.rulebook if self.campaign else BOOK), (), ()
            )
        return Revised(self.character.build, tuple(self.character.set_aside), ())

    @property
    def starting_point(self) -> Build:
        """Return the build that the builder opens with.

        An import may have named a class for a name-only character, and then that class is chosen.
        """
        build = self.stored.build
        intended = self.character.intended_class if self.character else ""
        class_ = self.rulebook.classes.get(intended)
        if class_ and not build.character_class and build.level in class_.levels:
            return replace(build, character_class=intended)
        return build


@compiled
def drafts_of(person: Person, subject: str) -> QuerySet[Draft]:
    return Draft.objects.filter(person=person, subject=subject)


def resume(person: Person | None, subject: Subject) -> tuple[Revised, Version]:
    """Return the person's draft and its version, with any later changes to the character itself."""
    stored = subject.stored
    kept = drafts_of.first(person, subject.uid) if person else None
    if kept is None:
        return replace(stored, build=subject.starting_point), version_of(stored.build.as_dict())
    merged = rebase(kept.seen, kept.build, stored.build.as_dict())
    resumed = stored.build.with_choices(merged.values)
    return revise(resumed, resumed, tuple(kept.set_aside)), merged.version


def kit_with(build: Build, subject: Subject) -> Kit:
    """Return what the character would carry if this draft were saved."""
    fresh = Kit.starting(build, subject.rules)
    if subject.character is None:
        return fresh
    items = after_swap(subject.items, subject.character.build, build)
    return replace(fresh, gear=tuple(item.gear_under(build.rulebook) for item in items))
