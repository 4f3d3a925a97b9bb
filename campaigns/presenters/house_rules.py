"""House rules beside the defaults, and what they do."""

from dataclasses import dataclass
from itertools import count

from rules.engine import book, sanity, sheet
from rules.engine.build import Build
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.kit import Kit
from rules.engine.rulebook import Rulebook
from rules.engine.words import percent, signed, true_minus

STREAKS = range(11)
STEP, LEFT, BASE = 26, 40, 110  # the chart, in pixels; one for each percent


@dataclass(frozen=True)
class Effects:
    settings: list[tuple[book.Setting, str, str]]  # with its value and its default
    risks: dict[int, list[int]]  # by level, for each streak
    curve: str  # at the first level
    default_curve: str
    ticks: list[tuple[int, int]]  # streaks, with their x
    examples: list[tuple[str, str, str]]  # with the value under the defaults


def tell_setting(setting: book.Setting, value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return setting.options[value].lower() if isinstance(value, str) else true_minus(value)


def present_effects(rules: HouseRules, rulebook: Rulebook) -> Effects:
    ours, usual = _examples(rules), _examples(DEFAULT_RULES)
    return Effects(
        settings=[
            (s, tell_setting(s, getattr(rules, slug)), tell_setting(s, s.default))
            for slug, s in book.SETTINGS.items()
        ],
        risks={level: _risks(level, rules) for level in rulebook.levels},
        curve=_curve(rules),
        default_curve=_curve(DEFAULT_RULES),
        ticks=[(streak, LEFT + streak * STEP) for streak in STREAKS],
        examples=[(name, ours[name], usual[name]) for name in ours],
    )


def _risks(level: int, rules: HouseRules) -> list[int]:
    return [percent(sanity.risk(level, streak, rules)) for streak in STREAKS]


def _curve(rules: HouseRules) -> str:
    risks = _risks(book.LEVELS[0], rules)
    return " ".join(f"{LEFT + streak * STEP},{BASE - risk}" for streak, risk in enumerate(risks))


def _examples(rules: HouseRules) -> dict[str, str]:
    unbroken, run = 1.0, 0.0
    for streak in count():
        run += unbroken
        unbroken *= 1 - float(sanity.risk(book.LEVELS[0], streak, rules))
        if not unbroken:
            break
    matched, other, *_ = book.ATTACK_TYPES
    armored = Kit.starting(Build(armor=f"{matched}-armor", shield=f"{matched}-shield"), rules)
    return {
        "Successes in a row until a first-level character breaks, on average": f"{run:.1f}",
        "Sessions sat out after breaking, on average": f"{(rules.rest_die + 1) / 2:g}",
        "Defense with no armor": signed(sheet.defense(Kit(Build(), rules=rules), other).value),
        "Defense in armor, with a shield": signed(sheet.defense(armored, other).value),
        "The same, when both match the attack": signed(sheet.defense(armored, matched).value),
    }
