"""The roster that plain rows lead to. It needs no database."""

import unicodedata
from typing import NamedTuple

from rules.engine import fold, sanity
from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import Rulebook
from rules.engine.words import percent

from ..queries.folded_records import fold_records
from ..queries.records import Records, Row, rulebook_in


class RosterRow(NamedTuple):
    player: str
    character: str
    level: int
    status: str
    streak: int
    rest: int
    adventures: int
    risk: int | None
    character_class: str


def rules_of(records: Records) -> HouseRules:
    return HouseRules.of(records["campaign"][0]["house_rules"])


def labels(records: Records) -> tuple[dict[int, str], dict[int, str]]:
    """Return players' and characters' names by id, with `(2)` added to tell namesakes apart."""
    players = _distinct(sorted(records["players"], key=lambda row: bool(row["left"])), "")
    characters = sorted(records["characters"], key=lambda row: bool(row["deleted"]))
    return players, _distinct(characters, "player")


def _distinct(rows: list[Row], within: str) -> dict[int, str]:
    found, taken = {}, set()
    for row in rows:
        name, number = row["name"], 1
        while (row.get(within), name_key(name)) in taken:
            number += 1
            name = f"{row['name'][:90]} ({number})"
        taken.add((row.get(within), name_key(name)))
        found[row["id"]] = name
    return found


_SAME_LETTERS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})


def name_key(name: str) -> str:
    """Return a form of the name that is the same for its different spellings."""
    return unicodedata.normalize("NFC", name).translate(_SAME_LETTERS).casefold()


def class_name(character: Row, rulebook: Rulebook) -> str:
    return rulebook.name_of(character["character_class"] or character["intended_class"])


def roster_rows(records: Records, folded: fold.Folded | None = None) -> list[RosterRow]:
    standings, rules = (folded or fold_records(records)).standings, rules_of(records)
    players, names = labels(records)
    gone = {row["id"] for row in records["players"] if row["left"]}
    rows, rulebook = [], rulebook_in(records)
    for character in records["characters"]:
        if not character["deleted"] and character["player"] not in gone:
            now, level = standings[character["id"]], character["level"]
            risk = percent(sanity.risk(level, now.streak, rules))
            rows.append(
                RosterRow(
                    players[character["player"]],
                    names[character["id"]],
                    level,
                    now.status,
                    now.streak,
                    now.rest,
                    now.adventures,
                    risk if now.status == fold.READY else None,
                    class_name(character, rulebook),
                )
            )
    return sorted(rows, key=lambda row: (row.player.casefold(), row.character.casefold()))
