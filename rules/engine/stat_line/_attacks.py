"""How often a creature attacks, with what, and for how much."""

import re
from dataclasses import dataclass

from .. import book, bounds
from ..words import listed
from ._damage import DICE, RANGE, Damage, find_damage
from ._findings import Finding
from ._labels import Label, StatBlock, Statistic, bracket_depths

MAX_ATTACKS = bounds.MAX_MONSTERS_ATTACKS
_USUAL_DAMAGE = f"1d{book.ENCOUNTER['die']}"
_KINDS = {
    "weapon": r"weapon|sword|spear|axe|mace|\bclub|dagger|(?<!el)bow|sling|whip|gun|pistol|rifle"
    r"|blaster|laser|knife|blade|hammer|flail|staff|\blance|javelin|halberd|scimitar|trident",
    "claw": "claw|talon|pincer",
    "bite": "bite|fang|beak|jaw|mandible",
    "strike": r"strike|slam|fist|touch|punch|kick|hoo[fv]|\bbutt|\bram",
}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_OR = r",? or "
_AND = (
    r"[,;]| and | & "
    r"|(?<![0-9])/|/(?![0-9] ?$)"  # A slash separates attacks, except in 3/2.
    r"|(?<=\)) (?=\w+ \w* ?\()"  # The comma after a closing bracket may be missing.
    r"| (?:\+|plus) (?=[0-9] ?[x×]? [a-z]+ ?(?:$|\()|[a-z]+ \()"  # Not `bite + venom`.
)
_COUNT_FIRST = re.compile(
    rf"(?:up to )?(?:(?P<digits>[0-9]{{1,2}})(?![0-9d'])"
    rf"|(?P<word>{'|'.join(_NUMBER_WORDS)})(?= |$))"
    r"(?! ?(?:hp|points?|damage|handed)\b|-?h(?:anded)?\b)",
    re.I,
)
_COUNT_AS_MULTIPLIER = re.compile(
    r"(?<![a-z])[x×] ?([0-9]{1,2})(?![0-9d])|\(([0-9]) ?[x×]|\b(twice)\b", re.I
)
_VARYING_COUNT = re.compile(rf"(?:{DICE}|{RANGE})(?= [a-z×])", re.I)


@dataclass(frozen=True)
class _Attack:
    """One item in a list of attacks, such as `2 claws (1d3)`."""

    words: str
    count: int | None  # This is None when the words give no number of attacks.
    damage: Damage | None
    name: str
    rider: str  # What the blow does besides its damage: `poison`, in `(1d6 + poison)`.
    doubts: tuple[str, ...]


def read_attacks(block: StatBlock) -> tuple[list[Finding], str]:
    """Return the kind, number and damage of the attacks, and words that those fields can't hold."""
    listing, damage_line = block.first(Label.ATTACKS), block.first(Label.DAMAGE)
    given = [statistic for statistic in (listing, damage_line) if statistic]
    choices = _choices(listing.value, has_damage_line=bool(damage_line)) if listing else []
    attacks = _damage_line(damage_line) if damage_line else []
    attacks += [attack for routine in choices for attack in routine]

    has_several = len({dice for attack in attacks for dice in _every_damage(attack)}) > 1
    effects = [attack.rider for attack in attacks if attack.rider]
    if any(attack.damage for attack in attacks):
        effects += [attack.words for attack in attacks if _is_an_effect(attack)]
    # Where there is a Special entry, it already says what the effects do.
    is_kept = has_several or (bool(effects) and not block.first(Label.SPECIAL))
    findings = [
        _kind(given),
        _count(choices, listing.words if listing else ""),
        _damage(attacks, effects, has_several=has_several, is_kept=is_kept),
    ]
    return findings, "; ".join(statistic.words for statistic in given) if is_kept else ""


def _every_damage(attack: _Attack) -> list[str]:
    """Return its own damage and any that is listed with it, as in `(1d4/1d8)` or `(1d6 or 1d8)`."""
    if not attack.damage:
        return []
    others = map(find_damage, re.split(r"/|,| or ", attack.words)[1:])
    return [attack.damage.dice, *(damage.dice for damage in others if damage)]


def _split(text: str, separator: str) -> list[str]:
    """Return the pieces between separators, leaving whatever is in brackets whole."""
    depths, pieces, start = bracket_depths(text), [], 0
    for found in re.finditer(separator, text, re.I):
        if not depths[found.start()]:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in [*pieces, text[start:]] if piece.strip()]


def _choices(text: str, *, has_damage_line: bool) -> list[list[_Attack]]:
    """Return the alternatives that `or` separates. Each is the attacks made in one round."""
    choices = []
    for choice in _split(text, _OR):
        if grouped := re.fullmatch(r"\[([^\[\]]*)\]", choice):
            choice = grouped[1]
        pieces = _split(choice, _AND)
        choices.append([_attack(piece, has_damage_line=has_damage_line) for piece in pieces])
    return choices


def _damage_line(statistic: Statistic) -> list[_Attack]:
    pieces = _split(statistic.value, f"{_OR}|[,;]|/(?! ?r(?:ou)?n?d)")
    return [
        _Attack(piece, None, damage, "", _rider(piece, damage), ())
        for piece in pieces
        if (damage := find_damage(re.sub(r"^([0-9]+) [a-z]+$", r"\1", piece)))
    ]


def _attack(words: str, *, has_damage_line: bool) -> _Attack:
    count, rest, doubts = None, words, []
    varying = _VARYING_COUNT.match(words)
    if varying and (has_damage_line or find_damage(words[varying.end() :])):
        least = re.match("[0-9]*", words)
        count, rest = int(least[0] or 1) if least else 1, words[varying.end() :]
        doubts.append(f"“{words}” is a number of attacks that varies, so we used the least.")
    elif fraction := re.fullmatch("([0-9])/([1-9])", words):
        count, rest = int(fraction[1]) // int(fraction[2]), ""
        doubts.append(f"We rounded “{words}” attacks a round down.")
    elif not re.match(RANGE, words) and (first := _COUNT_FIRST.match(words)):
        count = int(first["digits"] or _NUMBER_WORDS.index(first["word"].lower()) + 1)
        rest = words[first.end() :]
    # `claws (2) 1d4` counts the claws, where `spear (2)` gives the damage.
    counted = re.search(r"\(([0-9])\)", rest)
    if count is None and counted and (has_damage_line or re.search(DICE, rest, re.I)):
        count, rest = int(counted[1]), rest.replace(counted[0], "", 1)
    rest = re.sub(r"^ ?[x×](?![a-z])", "", rest).strip()
    damage = find_damage(rest)
    besides = rest[: damage.span[0]] + " " + rest[damage.span[1] :] if damage else rest
    if (count or 1) == 1 and (times := _COUNT_AS_MULTIPLIER.search(besides)):
        count = int(times[1] or times[2] or 2)
    name = re.sub(r"\(.*|\b(?:each|attacks?|damage|dmg)\b|[\W0-9]", "", besides, flags=re.I)
    return _Attack(words, count, damage, name, _rider(rest, damage), tuple(doubts))


def _rider(text: str, damage: Damage | None) -> str:
    if not damage:
        return ""
    after = text[damage.span[1] :]
    added = re.search(r"(?:[+&,]|\bplus\b|\band\b) *([^()]*[a-z]{2}[^()]*)", after, re.I)
    return added[1].strip() if added else ""


def _kinds_in(text: str) -> list[str]:
    return [kind for kind, hints in _KINDS.items() if re.search(hints, text, re.I)]


def _kind(given: list[Statistic]) -> Finding:
    words = "; ".join(statistic.words for statistic in given)
    if kinds := _kinds_in(words):
        return Finding("attack", " or ".join(kinds), words)
    doubt = "We don't know that kind of attack" if given else "It names no attack"
    return Finding("attack", "strike", words, (f"{doubt}, so we made it a strike.",))


def _count(choices: list[list[_Attack]], words: str) -> Finding:
    if not choices or not choices[0]:
        return Finding("attacks", 1, "", ("It gives no number of attacks, so we used 1.",))
    routine = choices[0]
    doubts = [doubt for attack in routine for doubt in attack.doubts]
    total = _attacks_in(routine)
    if any(_attacks_in(other) != total for other in choices[1:] if other):
        first = listed(attack.words for attack in routine)
        doubts.append(f"It has a choice of attacks, and we counted the first: “{first}”.")
    if total > MAX_ATTACKS:
        doubts.append(f"A monster makes at most {MAX_ATTACKS} attacks a round, not {total}.")
    if total == 0:
        doubts.append("A monster makes at least 1 attack a round.")
    return Finding("attacks", min(max(total, 1), MAX_ATTACKS), words, tuple(doubts))


def _attacks_in(routine: list[_Attack]) -> int:
    first = routine[0]
    if first.words.lower() in ("none", "nil"):
        return 0
    if first.count is not None and not first.name:
        return first.count  # `3, claw/claw/bite` gives the total before the list.
    if len(routine) == 1 and first.count is None:
        listed_damage = re.findall(rf"[(/] ?(?:{DICE}|[0-9]+-[0-9]+)", first.words, re.I)
        return max(len(listed_damage), 1)  # `claws (1d4/1d4)` gives a roll for each.
    named = [attack for attack in routine if attack.name]
    if not named:
        return sum(attack.count or 1 for attack in routine)
    # In `bite (1d6) and poison`, the poison is no attack of its own.
    while len(named) > 1 and _is_an_effect(named[-1]) and any(a.damage for a in named):
        named.pop()
    return sum(1 if attack.count is None else attack.count for attack in named)


def _is_an_effect(attack: _Attack) -> bool:
    return not (attack.damage or attack.count or "(" in attack.words or _kinds_in(attack.words))


def _damage(
    attacks: list[_Attack], effects: list[str], *, has_several: bool, is_kept: bool
) -> Finding:
    first = next((attack for attack in attacks if attack.damage), None)
    if not first or not (damage := first.damage):
        doubt = f"It gives no damage dice, so we used {_USUAL_DAMAGE}."
        return Finding("damage", _USUAL_DAMAGE, "", (doubt,))
    doubts = list(damage.doubts)
    if has_several:
        doubts.append(
            f"A monster has one damage roll, so we used {damage.dice}. The others are in its notes."
        )
    where = " It is in the notes." if is_kept else ""
    doubts += (f"“{effect}” isn't part of the damage roll.{where}" for effect in effects)
    return Finding("damage", damage.dice, first.words, tuple(doubts))
