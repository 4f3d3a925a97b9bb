"""A sheet, or a list of them, as a file."""

import base64
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from rules.engine.action import Term, Total
from rules.engine.words import signed

from ..presenters.attempts import QUICK_DICE
from ..presenters.offline import snapshot_of
from ..presenters.sheet import Sheet, tell_terms
from .files import write_json
from .paper import sheets_pdf

SCRIPTS = [f"js/offline/{name}.js" for name in ("common", "rolling", "controls", "downloaded")]
CONTENT_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "json": "application/json",
    "html": "text/html; charset=utf-8",
    "pdf": "application/pdf",
    "txt": "text/plain; charset=utf-8",
}


def write(sheets: Sheet | list[Sheet], format: str, paper: str = "a4") -> bytes:
    every = sheets if isinstance(sheets, list) else [sheets]
    if format == "pdf":
        return sheets_pdf(every, paper)
    if format == "json":
        data = (
            [values_of(sheet) for sheet in every] if isinstance(sheets, list) else values_of(sheets)
        )
        return write_json(data)
    if format == "html":
        return _html(every).encode()
    lines = _markdown if format == "md" else _chat
    return "\n".join("\n".join(lines(sheet)) + "\n" for sheet in every).encode()


def _html(sheets: list[Sheet]) -> str:
    pages = [
        (
            sheet,
            base64.b64encode(sheet.particulars.portrait).decode(),
            snapshot_of(sheet) if sheet.numbers else None,
        )
        for sheet in sheets
    ]
    static = Path(settings.STATICFILES_DIRS[0])
    context = {
        "pages": pages,
        "quick_dice": QUICK_DICE,
        "script": "\n".join((static / name).read_text(encoding="utf-8") for name in SCRIPTS),
        "styles": (static / "css" / "downloaded.css").read_text(encoding="utf-8"),
    }
    return render_to_string("paper/sheet.html", context)


def values_of(sheet: Sheet) -> dict[str, Any]:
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
        values |= {"attacks": numbers.attacks, "hp": sheet.hp}
        values["terms"] = _each(totals, lambda total: [_term(term) for term in total.terms])
    if sheet.own_rules:
        values["own_rules"] = sheet.own_rules
    return values | {
        "move": sheet.move,
        "gear": [str(item) for item in sheet.gear],
        "credits": sheet.particulars.credits,
        "off_book": sheet.build.off_book,
    }


def _term(term: Term) -> dict[str, Any]:
    return {name: value for name, value in vars(term).items() if name != "own" or value}


def _each(totals: Any, show: Callable[[Total], Any]) -> Any:
    if isinstance(totals, dict):
        return {key: _each(total, show) for key, total in totals.items()}
    return totals and show(totals)


def _plain(text: str) -> str:
    """Return a user's text with Markdown's marks escaped, so that it stays text."""
    return re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", text)


def _without_html(markdown: str) -> str:
    """Return Markdown with its tags and images escaped, so that they stay text, as on the page.

    Escapes, code and bare links are left alone.
    """
    kept_or_escaped = r"(\\.|`[^`\n]*`|<https?://[^\s<>]*>)|<|!(?=\[)"
    return re.sub(kept_or_escaped, lambda found: found[1] or f"\\{found[0]}", markdown)


def _markdown(sheet: Sheet) -> Iterator[str]:
    yield f"# {_plain(sheet.build.name)}\n"
    yield f"{_plain(sheet.description)}\n"
    for stat in sheet.stats:
        descriptor = f" ({stat.descriptor})" if stat.descriptor else ""
        yield f"- **{stat.name} {signed(stat.value)}**{descriptor}"
    if numbers := sheet.numbers:
        now = f" (now {sheet.hp})" if sheet.particulars.wounds else ""
        yield f"- **Hit points {numbers.max_hp.value}** = {tell_terms(numbers.max_hp)}{now}"
        yield f"- **BAB {signed(numbers.bab.value)}**"
        yield f"- **Attacks a round {numbers.attacks}**"
    yield f"- **Move {sheet.move}**†"
    yield "\n## Defense (lower is better)\n"
    for kind, total in sheet.defense.items():
        yield f"- **Against {kind} {signed(total.value)}** = {_plain(tell_terms(total))}"
    for heading, actions in sheet.actions.items():
        yield f"\n## {heading}\n"
        for action in actions:
            line = f"- **{_plain(action.name)}**"
            if action.bonus:
                line += f" **{signed(action.bonus.value)}** = {_plain(tell_terms(action.bonus))}"
            yield f"{line} ({action.chance}). {_plain(action.detail)}".strip()
    for heading, entries in (("Gear", sheet.belongings), ("Quirks", sheet.particulars.quirks)):
        if entries:
            yield f"\n## {heading}\n"
            yield from (f"- {_plain(entry)}" for entry in entries)
    for heading, text in sheet.sections.items():
        yield f"\n## {heading}\n\n{_without_html(text)}"
    yield "\n† A ruling, where the published rules are silent."
    if sheet.own_rules:
        yield f"\n{_plain(sheet.own_rules_note)}"


def _chat(sheet: Sheet) -> Iterator[str]:
    """Yield a sheet's numbers alone, as lines that are short enough for one chat message."""
    yield f"{sheet.build.name}: {sheet.description}"
    yield ", ".join(f"{stat.name} {signed(stat.value)}" for stat in sheet.stats)
    if numbers := sheet.numbers:
        yield (
            f"Hit points {sheet.hp}/{numbers.max_hp.value}, BAB {signed(numbers.bab.value)}, "
            f"attacks {numbers.attacks}, Move {sheet.move}"
        )
    yield "Defense: " + ", ".join(f"{k} {signed(t.value)}" for k, t in sheet.defense.items())
    for heading, actions in sheet.actions.items():
        told = (
            " ".join(
                filter(
                    None,
                    [a.name, signed(a.bonus.value) if a.bonus else "", a.dice and f"({a.dice})"],
                )
            )
            for a in actions
        )
        yield f"{heading}: {', '.join(told)}"
    for heading, entries in (("Gear", sheet.belongings), ("Quirks", sheet.particulars.quirks)):
        if entries:
            yield f"{heading}: {'; '.join(entries)}"
