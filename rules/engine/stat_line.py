"""Converting a Swords & Wizardry stat line, such as `HD 2; AC 6[13]; Atk 1 claw (1d6)`."""

import re
from typing import Any

from . import book
from .dice import parse
from .refusal import Refusal
from .words import MINUS

MAX_LENGTH = 2_000
MAX_ATTACKS = 10
DIE = book.ENCOUNTER["die"]
_LABELS = {
    "hd": "hd|hit dice",
    "aac": "aac",
    "ac": "ac|armou?r class",
    "atk": "atk|attacks?",
    "move": "move|mv",
    "special": "special",
    "other": "hp|hit points|save|saving throw|al|alignment|cl/xp|hde/xp|challenge level/xp",
}
_ANY_LABEL = re.compile(
    "|".join(rf"(?<![\w(])(?P<{name}>{words})\b:?" for name, words in _LABELS.items()), re.I
)
_ATTACK_HINTS = {
    "weapon": "weapon|sword|spear|axe|mace|club|dagger|bow|sling|whip|gun|pistol|rifle",
    "claw": "claw|talon",
    "bite": "bite|fang|beak",
    "strike": "strike|slam|fist|touch",
}
_SPECIAL_HINTS = {
    "paralysis": "paraly",
    "regeneration": "regenerat",
    "web": "web",
    "charm": "charm",
}
_DICE = r"\d{0,3}d\d{1,3}(?: ?[-+] ?\d{1,3})?"


def convert(text: str) -> tuple[dict[str, Any], list[str]]:
    """The fields of a monster, and notices of whatever had to be guessed."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A stat line can have at most {MAX_LENGTH:,} characters.")
    name, parts = _split(" ".join(text.translate(str.maketrans(f"{MINUS}–", "--")).split()))
    if "hd" not in parts:
        raise Refusal("There is no HD in that. Try: HD 2; AC 6[13]; Atk 1 claw (1d6); Move 9")
    notices: list[str] = []
    hit_points, hit_dice = _hit_dice(parts["hd"])
    fields = {
        "name": name,
        "hit_points": hit_points,
        "bab": book.ENCOUNTER["converted_bab"] + hit_dice,
        "defense": _defense(parts, notices),
        "notes": parts.get("special", ""),
    }
    for slug, hint in _SPECIAL_HINTS.items():
        if hint in f"{parts.get('atk')} {parts.get('special')}".lower():
            notices.append(f"Tick {book.SPECIALS[slug].name} if the book's version of it will do.")
    return fields | _attack(parts.get("atk", ""), notices) | _move(parts, notices), notices


def _split(text: str) -> tuple[str, dict[str, str]]:
    found: dict[str, re.Match[str]] = {}
    marks: list[re.Match[str]] = []
    for match in _ANY_LABEL.finditer(text):
        label, before = str(match.lastgroup), text[: match.start()].rstrip()
        # Within a line, "hp" and "attack" are also ordinary words.
        if (
            not marks
            or match[0].endswith(":")
            or before.endswith((";", ",", "."))
            or (
                label in ("hd", "ac", "aac", "atk", "move")
                and label not in found
                and "special" not in found
            )
        ):
            marks.append(match)
            found.setdefault(label, match)
    ends = dict(zip(marks, [mark.start() for mark in marks[1:]] + [len(text)], strict=False))
    parts = {label: text[m.end() : ends[m]].strip(" ;,.") for label, m in found.items()}
    return text[: marks[0].start()].strip(" :;,.(") if marks else "", parts


def _hit_dice(text: str) -> tuple[str, int]:
    if re.match(r"1/2|½", text):
        return f"1d{DIE // 2}", 0
    if match := re.match(r"(1d\d{1,2})|(\d{1,3}) ?(?:hp|hit points?)", text, re.I):
        return match[1] or match[2], 0  # less than a whole hit die
    match = re.match(r"(\d{1,2})(?:d\d+)?(?: ?([-+]) ?(\d{1,2}))?(?![\d/d])", text)
    if not match or not int(match[1]):
        raise Refusal(f"“HD {text}” can't be read. Use a number, such as HD 2 or HD 3+1.")
    if match[2] == "-" and int(match[3]) > int(match[1]):
        raise Refusal(f"“HD {text}” is a range. Choose one number.")
    return f"{match[1]}d{DIE}{match[2] or ''}{match[3] or ''}", int(match[1])


def _defense(parts: dict[str, str], notices: list[str]) -> int:
    text = parts.get("ac", "")
    descending = re.match(r"[-+]?\d{1,2}(?!\d)", text)
    ascending = re.search(r"[\[(] ?(\d{1,2}) ?[\])]", text) or re.match(
        r"(\d{1,2})(?!\d)", parts.get("aac", "")
    )
    up = ascending and book.ENCOUNTER["ascending_armor_base"] - int(ascending[1])
    down = descending and int(descending[0]) - book.ENCOUNTER["descending_armor_base"]
    if isinstance(up, int):
        if isinstance(down, int) and up != down:
            notices.append(f"The two numbers of “AC {text}” disagree. We used the ascending one.")
        return up
    if not descending or not isinstance(down, int):
        raise Refusal("There is no AC in that, or it can't be read. Write it as AC 6[13].")
    if down > int(book.SETTINGS["base_defense"].default):  # worse than no armor
        notices.append(f"We took “AC {text}” to be ascending.")
        return book.ENCOUNTER["ascending_armor_base"] - int(descending[0])
    notices.append(f"We took “AC {text}” to be descending.")
    return down


def _attack(text: str, notices: list[str]) -> dict[str, Any]:
    words = [word for word, hints in _ATTACK_HINTS.items() if re.search(hints, text, re.I)]
    if not words:
        notices.append("We don't know that kind of attack, so we made it a strike.")
    rolls = re.findall(_DICE, text.lower()) or re.findall(r"\((\d{1,3})\b", text)
    damages = list(dict.fromkeys(str(parse(dice)) for dice in rolls))
    if not damages:
        notices.append(f"It gives no damage dice, so we used 1d{DIE}.")
    elif len(damages) > 1:
        notices.append(f"A monster has one damage roll, so we kept {damages[0]}.")
    # Alternatives follow an "or"; what comes before it is all made in one round.
    routine = re.split(r",| and ", re.sub(r"\([^()]*\)", "", text).split(" or ")[0])
    counts = [re.match(r" ?(\d{1,2})(?![\dd])", part) for part in routine if part.strip()]
    attacks = sum(int(count[1]) if count else 1 for count in counts)
    return {
        "attack": " or ".join(words or ["strike"]),
        "damage": damages[0] if damages else f"1d{DIE}",
        "attacks": min(max(attacks, 1), MAX_ATTACKS),
    }


def _move(parts: dict[str, str], notices: list[str]) -> dict[str, Any]:
    text = parts.get("move", "").lower()
    flying = re.search(r"fl(?:y|ies|ying):? ?(\d{1,3})", text) or re.search(
        r"(\d{1,3}) \(?(?:when )?fl", text
    )
    if not flying and (flying := re.match(r"\d+ ?/ ?(\d{1,3})", text)):
        notices.append(f"We took the second Move, {flying[1]}, to be for flying.")
    if not (walking := re.match(r"\d{1,3}", text)):
        notices.append(f"It gives no Move, so we used {book.MOVE}.")
    return {
        "move": int(walking[0]) if walking else book.MOVE,
        "flying": int(flying[1]) if flying else None,
    }
