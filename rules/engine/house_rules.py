from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import book
from .refusal import Refusal
from .words import listed, true_minus

SESSIONS_ATTENDED = "sessions-attended"


@dataclass(frozen=True)
class HouseRules:
    sanity_threshold: int
    rest_die: int
    rest_counts: str
    quirks: bool
    level_2_at: int
    level_3_at: int
    base_defense: int
    armor: int
    armor_matched: int
    shield: int
    shield_matched: int
    ammo: bool
    morale: bool = False
    wander_every: int = 2
    wander_on: int = 1
    starting_credits: int = 0

    @classmethod
    def of(cls, changes: Mapping[str, Any]) -> "HouseRules":
        """Return the defaults, with a referee's changes laid over them."""
        return cls(**{slug: changes.get(slug, s.default) for slug, s in book.SETTINGS.items()})

    @property
    def rest_needs_player(self) -> bool:
        return self.rest_counts == SESSIONS_ATTENDED

    def earned_level(self, adventures: int) -> int:
        """Return the level earned, of the book's three.

        `Rulebook.earned_level` knows a pack's too.
        """
        return 1 + sum(adventures >= needed for needed in (self.level_2_at, self.level_3_at))

    def check(self) -> None:
        for slug in book.SETTINGS:
            check_setting(slug, getattr(self, slug))
        if self.level_3_at < self.level_2_at:
            raise Refusal("Level 3 can't come sooner than level 2.", "level_3_at")


def check_setting(slug: str, value: Any) -> None:
    setting = book.SETTINGS[slug]
    if setting.options and value not in setting.options:
        raise Refusal(f"{setting.name}: choose {listed(setting.options, 'or')}.", slug)
    if type(setting.default) is int and not setting.minimum <= value <= setting.maximum:
        bounds = true_minus(f"{setting.minimum} to {setting.maximum}")
        raise Refusal(f"{setting.name}: use a number from {bounds}.", slug)


DEFAULT_RULES = HouseRules.of({})
