"""Sheets and the screen as PDFs. Users' text reaches typst only as JSON data, never as markup."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rules.engine import book
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import listed, signed

from ...presenters.emblem import for_paper
from ...presenters.markdown import as_tree
from ...presenters.screen import present_screen
from ...presenters.sheet import OWN_MARK, Sheet, tell_terms
from .typesetting import TypstError, typeset

HERE = Path(__file__).parent
PAPERS = {"a4": "A4", "letter": "Letter"}


class NoFont(Refusal):
    pass


def sheets_pdf(sheets: list[Sheet], paper: str) -> bytes:
    if not sheets:
        raise Refusal("There is no built character to print.")
    title = sheets[0].build.name if len(sheets) == 1 else "Star Lite characters"
    pages, pictures = [], {}
    for number, sheet in enumerate(sheets):
        page = _page(sheet)
        # As a list of numbers in the JSON, a portrait would take about fifty times the memory.
        if sheet.particulars.portrait:
            page["portrait"] = f"portrait-{number}.jpg"
            pictures[page["portrait"]] = sheet.particulars.portrait
        else:
            page["emblem"] = f"emblem-{number}.svg"
            pictures[page["emblem"]] = for_paper(sheet.emblem).encode()
        pages.append(page)
    return _compile(title, paper, pages, pictures=pictures)


def blank_pdf(paper: str) -> bytes:
    tiles = [entry.name for entry in book.CHARACTERISTICS.values()]
    tiles += ["BAB", "Attacks", "Move"]
    page = {
        "blank": True,
        "tiles": [[name, ""] for name in tiles],
        "defense": [[kind.title(), "", ""] for kind in book.ATTACK_TYPES],
        "reminders": _reminders(DEFAULT_RULES),
    }
    return _compile("Star Lite character sheet", paper, [page])


def screen_pdf(
    title: str, rules: HouseRules, quirks: Sequence[str], paper: str, rulebook: Rulebook = BOOK
) -> bytes:
    return _compile(title, paper, present_screen(rules, quirks, rulebook), "screen.typ")


def site_pdf(title: str, paper: str, site: dict[str, Any], maps: dict[str, bytes]) -> bytes:
    try:
        return _compile(title, paper, [site], "site.typ", maps)
    except NoFont as error:
        cause = str(error).partition(". ")[0]
        raise NoFont(f"{cause}. Take it out, or print the site's page from a browser.") from error


def _page(sheet: Sheet) -> dict[str, Any]:
    numbers = sheet.numbers
    assert numbers, "only built characters have sheets"
    tiles = [
        [f"{stat.name}, {stat.descriptor}" if stat.descriptor else stat.name, signed(stat.value)]
        for stat in sheet.stats
    ]
    tiles += [
        ["BAB", signed(numbers.bab.value)],
        ["Attacks", str(numbers.attacks)],
        ["Move†", str(sheet.move)],
    ]
    now = sheet.particulars.standing
    return {
        "blank": False,
        "name": sheet.build.name,
        "description": sheet.description,
        "tiles": tiles,
        "melee": signed(numbers.melee.value),
        "ranged": signed(numbers.ranged.value),
        "standing": [
            f" (now {value})" if value else "" for value in (now.streak, now.rest, now.adventures)
        ],
        "max_hp": str(numbers.max_hp.value),
        "hp": tell_terms(numbers.max_hp),
        "hp_now": f" ({sheet.hp} when printed)" if sheet.particulars.wounds else "",
        "defense": [[k.title(), signed(t.value), tell_terms(t)] for k, t in sheet.defense.items()],
        "actions": [
            {
                "heading": heading,
                "rows": [
                    {
                        "name": action.name + (OWN_MARK if action.is_own else ""),
                        "bonus": signed(action.bonus.value) if action.bonus else "",
                        "terms": tell_terms(action.bonus) if action.bonus else "",
                        "chance": action.chance,
                        "detail": action.detail,
                    }
                    for action in actions
                ],
            }
            for heading, actions in sheet.actions.items()
        ],
        "own_rules": sheet.own_rules_note,
        "gear": sheet.belongings,
        "quirks": list(sheet.particulars.quirks),
        "sections": [[heading, as_tree(text)] for heading, text in sheet.sections.items()],
        "reminders": _reminders(sheet.kit.rules, has_powers=bool(sheet.build.powers)),
    }


def _reminders(rules: HouseRules, *, has_powers: bool = True) -> dict[str, str]:
    action = book.ACTION
    rolling = (
        f"Roll d{action.die} + bonus + the target's Defense: {action.success} succeeds, and "
        f"{action.critical} is a critical. Each range step past the first is "
        f"{signed(action.range_penalty)}†."
    )
    if has_powers:
        rolling += f" A power prepared for {action.preparation_minutes} minutes needs no roll."
    return {
        "rolling": rolling,
        "sanity": f"After a success, roll d{book.SANITY_DIE} + level + streak. On "
        f"{rules.sanity_threshold} or more, sit out d{rules.rest_die} sessions.",
    }


def _compile(
    title: str,
    paper: str,
    pages: list[dict[str, Any]],
    layout: str = "sheet.typ",
    pictures: dict[str, bytes] | None = None,
) -> bytes:
    data = {"title": title, "paper": {"letter": "us-letter"}.get(paper, "a4"), "pages": pages}
    files = {path.name: path.read_bytes() for path in HERE.glob("*.typ")} | (pictures or {})
    try:
        # typst reads pictures only from the folder that holds the layout.
        with TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).write_bytes(content)
            return typeset(Path(folder, layout), data, "pdf")
    except TypstError as error:
        if found := re.search(r'the text `"(.+?)"`', str(error)):
            glyph = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), found[1])
            whose = [
                page["name"]
                for page in pages
                if "name" in page and glyph in json.dumps(page, ensure_ascii=False)
            ]
            advice = ". Take it out of the name, quirks or rules, or print the standard screen."
            if whose:
                advice = f", on the sheet of {listed(whose)}. "
                advice += "The HTML sheet shows it, and prints from a browser."
            raise NoFont(
                f"No font on this machine can print “{glyph}” (U+{ord(glyph[0]):04X}){advice}"
            ) from error
        raise
