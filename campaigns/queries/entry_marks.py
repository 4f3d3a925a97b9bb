"""How links, pictures and dice are written in a journal entry."""

import re
from collections.abc import Iterator

from rules.engine.dice import parse_unlabelled
from rules.engine.refusal import Refusal

from ..models.journal import MAX_LINK_NAME, TAG

KINDS = ("character", "entry", "site", "session", "monster")  # in the order that a name is tried
_WORDS = r"[^\[\]|\x00-\x1f\x7f-\x9f]"
# In a table, the bar of `[[Rook|the welder]]` takes a backslash.
LINK = re.compile(rf"\[\[(?! *[\]|])({_WORDS}{{1,130}}?)(?:\\?\|({_WORDS}{{1,300}}))?\]\]")
PICTURE = re.compile(rf"!\[([^\[\]\n]{{0,300}})\]\(picture:({TAG})\)")
_QUALIFIED = re.compile(rf"(?:{'|'.join(KINDS)}): ?(.+?)(?: #[0-9]+)?", re.IGNORECASE)
_NUMBER = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?!\w|[.,][0-9])"
_TIMES = rf" ?[xX] ?{_NUMBER}"
_DIE = rf"[0-9]*[dD](?:[0-9]+|%)(?:k[hl]?[0-9]+)?(?:{_TIMES}|(?!\w))"
_NOT_IN_A_NAME = r"(?<![\w/.=])(?<!\w[-‑])(?!D[0-9]+[-‑][A-CE-Z])"  # such as R2-D2 or D4-K
# A hyphen with spaces round it is punctuation, and so isn't read as a minus.
_DICE = re.compile(rf"{_NOT_IN_A_NAME}{_DIE}(?:(?: ?[+−*×] ?|-)(?:{_DIE}|{_NUMBER}))*")
# These mean a d6 for each digit, and the dice engine would roll one die of that many sides.
_READ_AS_DIGITS = re.compile(r"[dD]666?(?![0-9])")


def link_name(typed: str) -> str:
    """Return a name as links compare it, whatever its capitals, spaces or style of apostrophe."""
    plain = re.sub(r"[\[\]|\\]", " ", typed).replace("’", "'").casefold()
    return re.sub(r": ?", ":", " ".join(plain.split()))[:MAX_LINK_NAME].strip()


def link_names(text: str) -> set[str]:
    return {link_name(link[1]) for link in LINK.finditer(text)} - {""}


def typed_words(name: str, words: str | None) -> str:
    """Return what a link shows to a reader who can't follow it."""
    qualified = _QUALIFIED.fullmatch(name.strip())
    return (words or "").strip() or (qualified[1] if qualified else name.strip())


def picture_tags(text: str) -> set[str]:
    return {picture[2] for picture in PICTURE.finditer(text)}


def picture_mark(tag: str, caption: str = "") -> str:
    return f"![{caption}](picture:{tag})"


def in_words(text: str) -> str:
    """Return ordinary Markdown, with each link as its words and each picture as its caption."""
    return LINK.sub(lambda link: typed_words(link[1], link[2]), PICTURE.sub(r"\1", text))


def dice_in(text: str) -> Iterator[re.Match[str]]:
    """Yield each run of dice that can be rolled, such as `2d6+1`."""
    for found in _DICE.finditer(text):
        try:
            parse_unlabelled(found[0])
        except Refusal:
            continue
        if not _READ_AS_DIGITS.search(found[0]):
            yield found
