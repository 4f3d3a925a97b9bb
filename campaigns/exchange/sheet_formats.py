"""A sheet, or a list of them, as a file."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from rules.engine.action import Total
from rules.engine.words import signed, true_minus

from ..presenters.sheet import Sheet

Sheets = Sheet | list[Sheet]


def as_json(sheets: Sheets) -> bytes:
    data = [_values(sheet) for sheet in sheets] if isinstance(sheets, list) else _values(sheets)
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def as_markdown(sheets: Sheets) -> bytes:
    every = sheets if isinstance(sheets, list) else [sheets]
    return "\n".join("\n".join(_markdown(sheet)) + "\n" for sheet in every).encode()


WRITERS: dict[str, Callable[[Sheets], bytes]] = {"md": as_markdown, "json": as_json}


def _values(sheet: Sheet) -> dict[str, Any]:
    values: dict[str, Any] = {"name": sheet.build.name, "level": sheet.build.level}
    values |= {stat.slug: stat.value for stat in sheet.stats}
    if numbers := sheet.numbers:
        totals = {
            "max_hp": numbers.max_hp,
            "bab": numbers.bab,
            "melee": numbers.melee,
            "ranged": numbers.ranged,
            "defense": sheet.defense,
            "checks": numbers.checks,
            "power": numbers.power,
        }
        values |= _each(totals, lambda total: total.value)
        values["attacks"] = numbers.attacks
        values["terms"] = _each(totals, lambda total: [vars(term) for term in total.terms])
    return values | {"move": sheet.move, "gear": sheet.gear, "off_book": sheet.off_book}


def _each(totals: Any, show: Callable[[Total], Any]) -> Any:
    if isinstance(totals, dict):
        return {key: _each(total, show) for key, total in totals.items()}
    return totals and show(totals)


def _plain(text: str) -> str:
    """Users' text stays text."""
    return re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", text)


def _terms(total: Total) -> str:
    first, *others = total.terms
    shown = [(first, true_minus(first.value)), *((term, signed(term.value)) for term in others)]
    return ", ".join(f"{term.label} {value}{'†' * term.ruling}" for term, value in shown)


def _markdown(sheet: Sheet) -> Iterator[str]:
    yield f"# {_plain(sheet.build.name)}\n"
    yield f"{_plain(sheet.description)}{' · off-book' * sheet.off_book}\n"
    for stat in sheet.stats:
        descriptor = f" ({stat.descriptor})" if stat.descriptor else ""
        yield f"- **{stat.name} {signed(stat.value)}**{descriptor}"
    if numbers := sheet.numbers:
        yield f"- **Hit points {numbers.max_hp.value}** = {_terms(numbers.max_hp)}"
        yield f"- **BAB {signed(numbers.bab.value)}**"
        yield f"- **Attacks a round {numbers.attacks}**"
    yield f"- **Move {sheet.move}**†"
    yield "\n## Defense (lower is better)\n"
    for kind, total in sheet.defense.items():
        yield f"- **Against {kind} {signed(total.value)}** = {_terms(total)}"
    for heading, actions in sheet.actions.items():
        yield f"\n## {heading}\n"
        for action in actions:
            line = f"- **{_plain(action.name)}**"
            if action.bonus:
                line += f" **{signed(action.bonus.value)}** = {_terms(action.bonus)}"
            yield f"{line} ({action.chance}). {action.detail}".strip()
    if sheet.gear:
        yield "\n## Gear\n"
        yield from (f"- {_plain(item)}" for item in sheet.gear)
    yield "\n† A ruling, where the published rules are silent."
