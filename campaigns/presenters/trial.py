"""An entry that is being edited, tried on a sample character."""

from dataclasses import dataclass

from rules.engine import balance
from rules.engine.house_rules import HouseRules
from rules.engine.packs.doubts import doubts
from rules.engine.rulebook import Rulebook

from ..queries.seeded_dice import seeded_dice
from .sheet import Sheet, present_sheet

UNTRIED = ("characteristics", "areas", "monsters")  # whose words alone can change


@dataclass(frozen=True)
class Trial:
    sheet: Sheet
    comparisons: list[balance.Comparison]
    warnings: list[str]
    yardstick: str = balance.YARDSTICK.name
    duels: int = balance.DUELS


def present_trial(
    section: str, slug: str, level: int, old: Rulebook, new: Rulebook, rules: HouseRules
) -> Trial | None:
    if section in UNTRIED:
        return None
    # The dice are always the same, so that a figure moves only when the entry does.
    comparisons = list(balance.compare(section, slug, new, rules, seeded_dice()))
    name, earlier = new.section(section)[slug].name, doubts(old)
    about_it = [doubt for doubt in doubts(new) if doubt not in earlier or name in doubt]
    sheet = present_sheet(balance.sample(section, slug, level, new, rules))
    return Trial(sheet, comparisons, [*balance.warnings(comparisons), *about_it])
