"""Damage as bestiaries write it: `1d6+1`, `2-16`, `1d6 plus 1d4 acid` or `1 hp`."""

import re
from dataclasses import dataclass

from ..dice import parse

DICE = r"(?<![\w.])[0-9]{0,3}d[0-9]{1,3}(?![0-9])"
RANGE = r"(?<![\w.+-])(?P<low>[0-9]{1,3})(?: ?- ?| to )(?P<high>[0-9]{1,3})(?![0-9d'])"
_ADDED = re.compile(
    r"(?P<kind>(?: [a-z]+)??) ?(?P<sign>[-+]|plus|and|&) ?"
    r"(?P<amount>[0-9]{0,3}d[0-9]{1,3}|[0-9]{1,3})(?![0-9%]|-[0-9])",
    re.I,
)
# What follows a number shows that it isn't more damage from the same blow.
_NOT_DAMAGE = re.compile(
    r" ?(?:(?:points?|pts?\.?|hp|damage) )?(?:of )?(?:[a-z]+ )?(?<![a-z])"
    r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?"
    r"|levels?|drain|rounds?|turns?|hours?|days?|years?|per|each|if|on|when|vs|against|to hit)\b"
    r"|(?: [a-z]+)? ?/ ?r(?:ou)?n?d",
    re.I,
)
_FLAT = re.compile(
    r"(?:^|\()(?P<alone>[0-9]{1,3})(?= ?(?:$|[)+,/]|plus|and|or))"
    r"|(?<![\w+])(?P<points>[0-9]{1,3}) ?(?:hp|hit points?|points?|pts?|damage|dmg)\b",
    re.I,
)
_USUAL_SIDES = (6, 4, 8, 10, 12, 20, 3)


@dataclass(frozen=True)
class Damage:
    dice: str
    span: tuple[int, int]  # Where it stands in the text.
    doubts: tuple[str, ...] = ()


def find_damage(text: str) -> Damage | None:
    """Return the first damage in the text: dice or a range, or failing those a plain number."""
    if found := re.search(f"{DICE}|{RANGE}", text, re.I):
        if not found["low"]:
            return _with_additions(found[0], found, ())
        if int(found["low"]) < int(found["high"]):
            dice = dice_for_range(int(found["low"]), int(found["high"]))
            return _with_additions(dice, found, (f"We took “{found[0]}” to be {dice}.",))
    if flat := _FLAT.search(text):
        return Damage(str(int(flat["alone"] or flat["points"])), flat.span())
    return None


def dice_for_range(low: int, high: int) -> str:
    """Return the usual dice that run from `low` to `high`, with the least added to them."""
    spread = high - low
    options = [(spread // (sides - 1), sides) for sides in _USUAL_SIDES if not spread % (sides - 1)]
    count, sides = min(
        (option for option in options if option[0] <= max(low, 1)),
        key=lambda option: (option[1] == 3 and option[0] != low, low - option[0]),
        default=(1, spread + 1),
    )
    return f"{count}d{sides}" if low == count else f"{count}d{sides}{low - count:+d}"


def _with_additions(dice: str, found: re.Match[str], doubts: tuple[str, ...]) -> Damage:
    text, end = found.string, found.end()
    while added := _ADDED.match(text, end):
        is_dice = "d" in added["amount"].lower()
        # `1d4+1 per round` is one roll, where `1d4 + 1 level` is a roll and a drain.
        is_attached = not is_dice and " " not in added[0]
        following = text[added.end() :]
        if is_attached:
            if re.match(r" (?:levels?|points? of (?!damage))", following, re.I):
                break
            if qualifier := _NOT_DAMAGE.match(following):
                doubts += (f"We took “{added[0]}{qualifier[0]}” to be ordinary damage.",)
        elif _NOT_DAMAGE.match(following) or (not is_dice and added["sign"] in ("and", "&")):
            break
        dice += ("-" if added["sign"] == "-" else "+") + added["amount"]
        end = added.end()
    # A small multiplier is a number of attacks, as in `1d4 x2`.
    if times := re.compile(r" ?[x×*] ?([1-9][0-9]{1,2})\b").match(text, end):
        dice, end = f"({dice}) x {times[1]}", times.end()
    return Damage(str(parse(dice)), (found.start(), end), doubts)
