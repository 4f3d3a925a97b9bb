"""What a random table's result holds: dice to roll, and monsters to meet."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from . import book
from .combat.state import MAX_FIGHTERS
from .dice import Dice, Rolled, parse
from .refusal import Refusal
from .resolve import Line, with_dice
from .rulebook import Rulebook
from .tools import Odds, RandomTable
from .words import true_minus, with_article

# A capital D with no count, as in "Deck D4", is more often a name.
_DIE = r"(?:[0-9]+[dD]|d)(?:[0-9]+|%)(?:k[hl][0-9]+)?"
_DICE = re.compile(
    rf"(?<!\w){_DIE}(?:(?: ?\+ ?|[-−])(?:{_DIE}|[0-9]+))*"
    r"(?: ?[x×*] ?(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+))?(?![0-9d])"
)
_NUMBER_WORDS = {"no": 0, "a": 1, "an": 1, "a pair of": 2, "a dozen": 12} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}
_JOINING = r"(?:and|or|with|of|in|on|at|by|from|to|plus|led|who|that|an?|the)\b"
_COUNT_BEFORE = re.compile(
    rf"(?<![\w,])(?P<count>−?[0-9]+|{'|'.join(_NUMBER_WORDS)})(?: ?[x×])?"
    rf"(?P<adjectives>(?: (?!{_JOINING})[^\W\d][\w-]*){{0,2}}?) $",
    re.I,
)
_COUNT_AFTER = re.compile(r" ?(?:[x×] ?(?P<times>[0-9]+)\b|\((?P<bracketed>[0-9]+)\))")
_END_OF_PHRASE = re.compile(rf"$|[,.;:!?)]| \(| {_JOINING}", re.I)


@dataclass(frozen=True)
class Met:
    name: str
    count: int


@dataclass(frozen=True)
class RolledThrough:
    """A table whose results have their own dice rolled: "1d6 Sand Rat" gives "4 Sand Rats"."""

    table: RandomTable

    def odds(self) -> Odds:
        return self.table.odds()

    def roll(self, dice: Dice) -> list[Line]:
        return [_with_result_rolled(line, dice) for line in self.table.roll(dice)]


def _with_result_rolled(line: Line, dice: Dice) -> Line:
    told, rest = "", line.consequence
    while found := _DICE.search(rest):
        told, rest = told + rest[: found.start()], rest[found.end() :]
        if (rolled := _roll(found[0], dice)) is None:
            told += found[0]
            continue
        told, rest = told + true_minus(rolled.total), _agreeing(rest, rolled.total)
        line = with_dice(replace(line, working=f"{line.working}, then {rolled}"), rolled)
    return replace(line, consequence=told + rest)


def _roll(text: str, dice: Dice) -> Rolled | None:
    """Return nothing for what only looks like dice, such as 1d0."""
    expression = None
    with suppress(Refusal):
        expression = parse(text)
    return expression.roll(dice) if expression else None


def _agreeing(text: str, count: int) -> str:
    """Return the text with the monster that opens it in the singular or the plural.

    Only the book's are changed, since players would otherwise learn which others exist.
    """
    for monster in book.MONSTERS.values():
        found = re.match(rf" (?:{_pattern(monster.name)})\b", text, re.I)
        if found and _END_OF_PHRASE.match(text, found.end()):
            name = monster.name if count == 1 else plural_of(monster.name)
            return f" {name}{text[found.end() :]}"
    return text


def monsters_in(text: str, own_names: Iterable[str] = ()) -> list[Met]:
    """Return the book's and the campaign's own monsters that a rolled result names."""
    names = [*own_names, *(monster.name for monster in book.MONSTERS.values())]
    mentions = [
        (found, name)
        for name in names
        for found in re.finditer(rf"(?<!\w)(?:{_pattern(name)})(?!\w)", text, re.I)
    ]
    counts: Counter[str] = Counter()
    read_to = 0
    # The longest comes first, so that a Sand Rat King isn't also a Sand Rat.
    for found, name in sorted(mentions, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if found.start() >= read_to:
            is_plural = len(found[0]) != len(name) or found[0].lower() == plural_of(name).lower()
            before, after = text[read_to : found.start()], text[found.end() :]
            counts[name] += _count(before, after, is_plural=is_plural)
            read_to = found.end()
    return [Met(name, min(count, MAX_FIGHTERS)) for name, count in counts.items() if count]


def wandering_under(rulebook: Rulebook) -> book.Table:
    """Return the wandering table with these rules' names, and without the monsters they hide."""
    hidden = {monster.name for slug, monster in book.MONSTERS.items() if slug in rulebook.hidden}
    rows = [
        (faces, _renamed(text, rulebook))
        for faces, text in book.WANDERING.rows
        if not any(re.search(_pattern(name), text) for name in hidden)
    ]
    return replace(book.WANDERING, rows=tuple(rows) or ((1, "Nothing"),) * 2)


def _renamed(text: str, rulebook: Rulebook) -> str:
    for slug, monster in book.MONSTERS.items():
        name = rulebook.monsters[slug].name
        if name != monster.name and (found := re.search(_pattern(monster.name), text)):
            before, after = text[: found.start()], text[found.end() :]
            if before == "A ":
                text = f"A{with_article(name)[1:]}{after}"
            else:
                text = before + plural_of(name) + after
    return text


def _count(before: str, after: str, *, is_plural: bool) -> int:
    if found := _COUNT_AFTER.match(after):
        return int(found["times"] or found["bracketed"])
    found = _COUNT_BEFORE.search(before)
    # In "a 30 ft Demon", the number isn't of demons.
    if found is None or (found["adjectives"] and not is_plural):
        return 1
    count = found["count"]
    if count.isdecimal():
        return int(count)
    return _NUMBER_WORDS.get(count.lower(), 0)  # Dice that came to less than nothing bring none.


def plural_of(name: str) -> str:
    if name.endswith(("less", "ssed")):
        return name
    if re.search(r"\bman$", name, re.I):
        return f"{name[:-2]}en"
    return f"{name}es" if name.endswith(("s", "x", "ch", "sh")) else f"{name}s"


def _pattern(name: str) -> str:
    """Return a pattern for the name and its likely plurals, with spaces, hyphens or neither."""
    forms = {name, plural_of(name), f"{name}s"}
    for ending, plural in (("man", "men"), ("y", "ies"), ("f", "ves")):
        if name.endswith(ending):
            forms.add(name.removesuffix(ending) + plural)
    longest_first = sorted(forms, key=len, reverse=True)
    return "|".join("[- ]?".join(map(re.escape, re.split("[- ]", form))) for form in longest_first)
