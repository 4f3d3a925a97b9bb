"""Hit points and attack bonus, which both come from hit dice."""

import re

from .. import book
from ..refusal import Refusal
from ..words import counted
from ._damage import dice_for_range
from ._findings import Finding
from ._labels import Label, StatBlock

DIE = book.ENCOUNTER["die"]
_IN_THE_NAME = re.compile(
    r"\bhd:? ?(?P<after>[0-9][-+/0-9]*)|(?P<before>[0-9][-+/0-9]*)[- ]?(?:hd|hit di(?:ce|e))\b",
    re.I,
)
_LEVEL = re.compile(
    r"\b(?:level|lvl|ftr|clr|thf|mu|m-u|rgr|pal|drd|fighter|cleric|thief|magic-user|(?-i:[FCT]))"
    r" ?([0-9]{1,2})\b|\b([0-9]{1,2})(?:st|nd|rd|th)[- ]level",
    re.I,
)
_POINTS = r"(?: ?(?:hp|hit points?)\b)"
_SEVERAL = re.compile(r"[0-9]+(?:\+[0-9]+)?\*?(?: ?(?:to|or|through|[,/—]) ?[0-9]+(?![0-9]| ?hp))")


def read_hit_dice(block: StatBlock) -> list[Finding]:
    """Return the hit points and the BAB."""
    if given := block.first(Label.HIT_DICE):
        text, words = given.value, given.words
    elif named := _IN_THE_NAME.search(" ".join([block.name, *block.loose])):
        text, words = named["after"] or named["before"], named[0]
    else:
        return _from_hit_points(block)
    hit_points, hit_dice, doubts = _hit_dice(text.lower().replace("*", ""), words)
    return [Finding("hit_points", hit_points, words, doubts), _bab(hit_dice, words)]


def _bab(hit_dice: int, words: str, *doubts: str) -> Finding:
    return Finding("bab", book.ENCOUNTER["converted_bab"] + hit_dice, words, doubts)


def _hit_dice(text: str, words: str) -> tuple[str, int, tuple[str, ...]]:
    """Return the dice for hit points, the number of whole hit dice, and any doubts."""
    if re.match(r"1/2(?![0-9])|½|0?\.5", text):
        return f"1d{DIE // 2}", 0, ()
    if re.match(r"1/[3-8](?![0-9])|¼", text):
        return "1", 0, (f"We took “{words}” to be 1 hit point.",)
    if points := re.match(rf"([0-9]{{1,3}})(?:-([0-9]{{1,3}}))?{_POINTS}(?! ?[0-9])", text):
        low, high = int(points[1]), int(points[2] or 0)
        if low:
            hit_points = dice_for_range(low, high) if high > low else str(low)
            return hit_points, 0, _too_many_for_no_hit_dice(max(low, high), words)
    if small := re.match(rf"1?(d[1-9][0-9]?(?:[-+][0-9])?){_POINTS}|1?(d[2-6])(?![-+0-9])", text):
        return f"1{small[1] or small[2]}", 0, ()
    found = re.match(
        r"([0-9]{1,2})(d[0-9]+)?(?: ?([-+]) ?([0-9]{1,2})(?![-0-9d]))?(?![0-9d])", text
    )
    if not found or not int(found[1]):
        raise Refusal(f"“{words}” can't be read. Use a number, such as HD 2 or HD 3+1.")
    count, sign, modifier = int(found[1]), found[3] or "", found[4] or ""
    if _SEVERAL.match(text) or (sign == "-" and not found[2] and int(modifier) > count):
        raise Refusal(f"“{words}” is a range. Choose one number.")
    hit_points = f"{count}d{DIE}{sign}{modifier}"
    doubts = []
    if found[2] and found[2] != f"d{DIE}":
        doubts.append(f"Hit dice are d{DIE} here, so “{words}” became {hit_points}.")
    if rest := text[found.end() :].strip(" ,"):
        doubts.append(f"We left “{rest}” out: hit points are rolled on {hit_points}.")
    return hit_points, count, tuple(doubts)


def _too_many_for_no_hit_dice(hit_points: int, words: str) -> tuple[str, ...]:
    if hit_points <= DIE:
        return ()
    return (f"“{words}” gives no hit dice, so the BAB is the lowest. Raise it by 1 for each.",)


def _from_hit_points(block: StatBlock) -> list[Finding]:
    given = block.first(Label.HIT_POINTS)
    found = (
        re.match(r"([0-9]{1,4})(d[1-9][0-9]?(?:[-+][0-9]{1,2})?)?", given.value.lower())
        if given
        else re.search(rf"([0-9]{{1,4}})(){_POINTS}", " ".join([block.name, *block.loose]), re.I)
    )
    if not found or not int(found[1]):
        raise Refusal("There is no HD in that. Try: HD 2; AC 6[13]; Atk 1 claw (1d6); Move 9")
    words, number = given.words if given else found[0], int(found[1])
    hit_points = Finding("hit_points", f"{number}{found[2] or ''}", words)
    if level := _LEVEL.search(" ".join([block.name, *block.loose])):
        hit_dice, words = int(level[1] or level[2]), level[0]
    else:
        hit_dice = number if found[2] else round(number / ((DIE + 1) / 2))
    doubt = (
        f"It gives no HD, so we took “{words}” to be {counted(hit_dice, 'hit die', 'hit dice')}."
    )
    return [hit_points, _bab(hit_dice, words, doubt)]
